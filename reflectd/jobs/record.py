"""What a job holds. The daemon alone writes a Job; the job's own process writes its Outcome."""

import os
import shutil
import time
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from reflectd import hosts
from reflectd.config.model import Backend, Mode, Permissions, Place, Price
from reflectd.hosts import editor
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.system import paths, processes

State = Literal["queued", "running", "done", "failed", "cancelled"]


class Window(Model):
    socket: str
    id: str
    pane: str = ""
    private: bool

    @property
    def target(self) -> str:
        return self.pane or self.id


class Excerpt(Model):
    """The part of a session that an extractor was given."""

    session: str
    end: int
    fingerprint: int | None = None
    last: AwareDatetime | None = None
    day: date
    said: list[str]
    said_at: list[AwareDatetime | None] = Field(default_factory=list)
    use: Literal["propose", "write", "scan"]


class Job(Record):
    id: str = Field(default_factory=lambda: os.urandom(4).hex(), pattern=r"^[0-9a-f]+$")
    action: str = Field(pattern=r"^[a-z_]+$")
    """The name of its kind."""
    agent: str
    noun: str
    doing: str = "Working"
    for_prompt: bool
    """Its result is text for the user's prompt."""
    title: str
    state: State = "queued"
    project_id: str
    root: str
    worktree: str = ""
    cwd: str
    host: str = hosts.DEFAULT.name
    host_folder: str = ""
    """The config folder of the client that asked."""
    session: str = ""
    client_pid: int | None = None
    terminal: str = ""
    """The caller's, which tells whether it is the tmux pane that its variables name."""

    mode: Mode = "auto"
    place: Place = "pane"
    model: str
    permissions: Permissions = "read-only"
    backend: Backend = "claude"
    background: bool = False
    """Nobody asked for this run, so it counts against the daily cap."""
    price: Price | None = None
    """For a client that reports tokens and no cost."""
    estimate_usd: float = 0
    deadline_minutes: float

    seed: str = ""
    draft: str = ""
    """What an enhancer was given, with its secrets masked."""
    has_secrets: bool = True
    holds_draft: bool = False
    """The draft has left the input box, and goes back there if no result comes."""
    excerpt: Excerpt | None = None
    more_excerpts: list[Excerpt] = Field(default_factory=list)
    """A scan reads several sessions at once."""
    target: str = ""
    """The file that gets the result."""
    result_file: str = ""
    """Where an interactive agent writes."""
    watched: bool = True
    """Someone waits for the end, and needs no message about it."""
    collected: bool = False
    set_aside: bool = False
    """Its result was taken out of the input box again, so the menu keeps it at hand."""

    created: AwareDatetime = Field(default_factory=records.now)
    started: AwareDatetime | None = None
    started_awake: float | None = None
    """The monotonic clock at its start. All processes share that, and it stands still in sleep."""
    ended: AwareDatetime | None = None
    pid: int | None = None
    claimed: bool = False
    window: Window | None = None

    result: str = ""
    warning: str = ""
    """About the result. It is for the user, and no part of the prompt."""
    counts: dict[str, int] = Field(default_factory=dict)
    """What became of an extractor's findings."""
    error: str = ""
    cost_usd: float | None = None

    @property
    def project(self) -> Project:
        return Project(self.project_id, Path(self.root), self.worktree)

    @property
    def excerpts(self) -> list[Excerpt]:
        return [self.excerpt, *self.more_excerpts] if self.excerpt else []

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "running")

    @property
    def seconds_run(self) -> float:
        """Not counting those for which the machine slept."""
        return 0 if self.started_awake is None else time.monotonic() - self.started_awake

    @property
    def awaits_collection(self) -> bool:
        """A result does, or the draft of a job that ended without one."""
        has_text = self.state == "done" or (self.is_over and self.holds_draft)
        return has_text and self.for_prompt and not self.collected

    @property
    def is_orphan(self) -> bool:
        """The client that asked for it has gone."""
        return self.client_pid is not None and not processes.is_running(self.client_pid)

    @property
    def is_in_a_menu(self) -> bool:
        """Its target is a host's input box, lent for as long as the menu is open."""
        return editor.host_of(Path(self.target)) is not None

    @property
    def files(self) -> "JobFiles":
        return JobFiles(self.id, self.result_file)

    def is_of(self, client_pid: int | None, client_started: float) -> bool:
        """The same pid may have been an earlier client's."""
        return self.client_pid == client_pid and self.created.timestamp() > client_started

    def store(self) -> None:
        self.save(self.files.record)


class Input(Record):
    brief: str = ""
    """The agent's instructions and context."""
    message: str
    fork: str = ""
    fork_offset: int = 0
    output_schema: dict[str, Any] | None = None


class Outcome(Record):
    output: str = ""
    error: str = ""
    cost_usd: float | None = None


class JobFiles:
    def __init__(self, job_id: str, result_file: str) -> None:
        self.record = folder() / f"{job_id}.json"
        self.folder = folder() / job_id
        self.log = self.folder / "log"
        self.scratch = self.folder / "scratch"
        """Deleted when the job ends."""
        self.input = self.scratch / "input.json"
        self.outcome = self.scratch / "outcome.json"
        self.result = Path(result_file) if result_file else None
        self.alive = self.scratch / "alive.lock"

    @property
    def secrets(self) -> Path:
        """A draft's secrets reach neither the model nor the data folder. They wait here."""
        return paths.runtime() / f"draft-{self.folder.name}"

    def clear_scratch(self) -> None:
        for place in (self.scratch, results() / self.folder.name):
            shutil.rmtree(place, ignore_errors=True)

    def has_answer(self) -> bool:
        if self.outcome.exists():
            return True
        return self.result is not None and self.result.exists() and self.result.stat().st_size > 0

    def log_lines(self) -> list[str]:
        return self.log.read_text("utf-8", "replace").splitlines() if self.log.exists() else []


def folder() -> Path:
    return paths.data() / "jobs"


def results() -> Path:
    """In the runtime folder, where an agent can still write when the data folder's disk is full.

    With no link in it, because a client holds a permission rule against a file's real path.
    """
    return paths.runtime().resolve() / "results"


def get(prefix: str) -> Job:
    ids = (path.stem for path in folder().glob("*.json"))
    return Job.load(folder() / f"{records.match_id('job', prefix, ids)}.json")


def listed(project: Project | None = None, problems: list[str] | None = None) -> list[Job]:
    """Newest first."""
    jobs = Job.load_all(folder(), problems)
    mine = [job for job in jobs if project is None or job.project_id == project.id]
    return sorted(mine, key=lambda job: job.created, reverse=True)
