"""Sessions that wait for background extraction: for their turn, the cap or another attempt."""

from datetime import timedelta
from pathlib import Path

from pydantic import AwareDatetime, Field

from reflectd.sessions.caller import Caller
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system import files, paths

MOST_ATTEMPTS = 3
MOST_WAITING = 500
LONGEST_WAIT = timedelta(days=7)


class Waiting(Record):
    session: str
    host: str
    host_folder: str = ""
    client_pid: int | None = None
    project_id: str
    root: str
    worktree: str = ""
    cwd: str
    transcript: str
    counts_from: AwareDatetime | None = None
    added: AwareDatetime = Field(default_factory=records.now)
    attempts: int = 0
    not_before: AwareDatetime | None = None

    @property
    def project(self) -> Project:
        return Project(self.project_id, Path(self.root), self.worktree)

    @property
    def caller(self) -> Caller:
        return Caller(self.session, self.client_pid, self.host)

    def is_due(self) -> bool:
        return self.not_before is None or self.not_before <= records.now()

    def store(self) -> None:
        self.save(_folder() / f"{self.session}.json")

    def remove(self) -> None:
        files.delete(_folder() / f"{self.session}.json")


def listed(problems: list[str] | None = None) -> list[Waiting]:
    """Oldest first."""
    return sorted(Waiting.load_all(_folder(), problems), key=lambda waiting: waiting.added)


def _folder() -> Path:
    return paths.data() / "backlog"
