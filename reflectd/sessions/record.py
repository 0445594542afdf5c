"""A session as the daemon keeps it."""

import threading
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, Field

from reflectd import hosts
from reflectd.hosts import Host
from reflectd.sessions.dice import Tally
from reflectd.store.records import Model, Record
from reflectd.system import paths, processes
from reflectd.system.errors import ReflectdError

_REMEMBERED_SUBAGENTS = 50
_LIVE_WITHOUT_PID = timedelta(hours=12)
_LOCKS = [threading.Lock() for _ in range(256)]
_unsaved: dict[str, "Session"] = {}


class Subagent(Model):
    type: str
    started: AwareDatetime
    ended: AwareDatetime | None = None


class Session(Record):
    id: str
    host: str = hosts.DEFAULT.name
    cwd: str
    """Where it began, or the worktree of the same project that it has moved to."""
    seen: AwareDatetime
    transcript: str = ""
    client_pid: int | None = None
    has_mod: bool = False
    ended: bool = False
    lacks_note: bool = False
    """The reply to its start was not heard, and the user has not been told yet."""
    unsent_rules: list[str] = Field(default_factory=list)
    """Lines on the rules that its note had no room for."""
    tally: Tally = Tally()
    nudges: int = 0
    offset: int = 0
    fingerprint: int | None = None
    """Of the transcript before `offset`, to tell when it has been cut back."""
    nudged_at: AwareDatetime | None = None
    recent_rows: list[int] = Field(default_factory=list)
    counts_from: AwareDatetime | None = None
    """A fork opens with a copy of turns that are not its own."""
    prompt_id: str = ""
    awaits_extraction: bool = False
    subagents: dict[str, Subagent] = Field(default_factory=dict)

    def is_live(self, now: datetime) -> bool:
        """SessionEnd never comes after a SIGKILL, so the client's process has the last word."""
        if self.ended:
            return False
        if self.client_pid is None:
            return now - self.seen < _LIVE_WITHOUT_PID
        return processes.is_running(self.client_pid)

    def open_subagent(self, agent_id: str, agent_type: str, now: datetime) -> None:
        self.subagents[agent_id] = Subagent(type=agent_type, started=now)
        self.subagents = dict(list(self.subagents.items())[-_REMEMBERED_SUBAGENTS:])


def folder() -> Path:
    return paths.data() / "sessions"


def lock_of(session_id: str) -> threading.Lock:
    """Only the daemon writes sessions. A fixed set of locks serves any number of them."""
    return _LOCKS[hash(session_id) % len(_LOCKS)]


def path_of(session_id: str) -> Path:
    return folder() / f"{session_id}.json"


def load(session_id: str) -> Session | None:
    if session := _unsaved.get(session_id):
        return session.model_copy(deep=True)
    path = path_of(session_id)
    return Session.load(path) if path.is_file() else None


def peek(session_id: str) -> Session | None:
    """For commands, which go on without a record that does not parse."""
    try:
        return load(session_id)
    except (ReflectdError, OSError):
        return None


def save(session: Session) -> None:
    """Where the disk refuses it, the daemon goes on from its memory."""
    try:
        session.save(path_of(session.id))
    except (ReflectdError, OSError):
        _unsaved[session.id] = session.model_copy(deep=True)
        if session.ended:
            del _unsaved[session.id]
    else:
        _unsaved.pop(session.id, None)


def is_unsaved(session_id: str) -> bool:
    return session_id in _unsaved


def started_in(host: Host, session_id: str) -> str:
    """There is no record of an unattended run, nor where reflectd is switched off."""
    if session := peek(session_id):
        return session.cwd
    if not session_id:
        return ""
    path = host.transcripts.of_session(session_id)
    return host.transcripts.started_in(path) if path else ""
