"""A session as the daemon keeps it, and how it follows the transcript."""

import threading
import time
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, Field

from reflectd import hosts
from reflectd.conversation.entries import Entry
from reflectd.hosts import transcripts
from reflectd.sessions.dice import Tally
from reflectd.store.records import Model, Record
from reflectd.system import paths, processes

_CATCH_UP_BYTES = 8 * 2**20
_REMEMBERED_ROWS = 200
_REMEMBERED_SUBAGENTS = 50
_FLUSH_SECONDS = 0.3
_LIVE_WITHOUT_PID = timedelta(hours=12)
_LOCKS = [threading.Lock() for _ in range(256)]


class Subagent(Model):
    type: str
    started: AwareDatetime
    ended: AwareDatetime | None = None


class Session(Record):
    id: str
    host: str = hosts.DEFAULT.name
    cwd: str
    seen: AwareDatetime
    transcript: str = ""
    client_pid: int | None = None
    ended: bool = False
    tally: Tally = Tally()
    nudges: int = 0
    offset: int = 0
    recent_rows: list[int] = Field(default_factory=list)
    counts_from: AwareDatetime | None = None
    """A fork opens with a copy of turns that are not its own."""
    prompt_id: str = ""
    awaits_extraction: bool = False
    subagents: dict[str, Subagent] = Field(default_factory=dict)

    def is_live(self, now: datetime) -> bool:
        """SessionEnd never comes after a SIGKILL, so the client's process has the last word."""
        if self.ended or self.client_pid is None:
            return not self.ended and now - self.seen < _LIVE_WITHOUT_PID
        return processes.is_running(self.client_pid)

    def follow(self, prompt_id: str) -> list[Entry]:
        """Counts what is new in the transcript, and returns the edits that succeeded."""
        give_up = time.monotonic() + _FLUSH_SECONDS
        new = self._read()
        # After a quick answer, the Stop hook can get here before the prompt is in the file.
        while prompt_id not in ("", self.prompt_id) and time.monotonic() < give_up:
            if any(e.turn == prompt_id or (e.kind == "prompt" and not e.turn) for e in new):
                break
            time.sleep(0.02)
            new += self._read()
        self.prompt_id = prompt_id
        for entry in new:
            self.tally = self.tally.after(entry)
        done = {entry.call_id for entry in new if entry.kind == "result" and not entry.failed}
        return [entry for entry in new if entry.is_edit and entry.call_id in done]

    def _read(self) -> list[Entry]:
        path = Path(self.transcript)
        if not path.is_file():
            return []
        size = path.stat().st_size
        start = max(self.offset if self.offset <= size else 0, size - _CATCH_UP_BYTES)
        reader = transcripts.reader(path, start, self.recent_rows, self.counts_from)
        new = list(reader)
        self.offset, self.recent_rows = reader.offset, list(reader.seen)[-_REMEMBERED_ROWS:]
        return new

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
