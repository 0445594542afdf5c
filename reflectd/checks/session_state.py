"""What the daemon remembers of one session's calls, in memory and across restarts."""

import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from reflectd.checks import approvals
from reflectd.checks.debts import Debts
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system.errors import ReflectdError

_KEEP_SECONDS = 60 * 86400
_REPEAT_SECONDS = 30 * 60
_MOST_STOPS = 50
_opening = threading.Lock()


class SessionState(Record):
    debts: Debts = Field(default_factory=Debts)
    offsets: dict[str, int] = Field(default_factory=dict)
    """How far each transcript has been read for the steps and the files in `read_for`."""
    read_for: list[str] = Field(default_factory=list)
    stops: list[tuple[str, str, float]] = Field(default_factory=list)
    """The latest stopped calls: the id, a digest of what was stopped, and the time."""

    def count_stop(self, call_id: str, digest: str) -> int:
        """How often this call has now been stopped. One from hours ago was no attempt at it."""
        now = time.time()
        self.stops = [*self.stops, (call_id, digest, now)][-_MOST_STOPS:]
        recent = [what for _, what, at in self.stops if now - at < _REPEAT_SECONDS]
        return recent.count(digest)

    def was_stopped(self, call_id: str) -> bool:
        return any(stopped == call_id for stopped, _, _ in self.stops)

    def forget_stops(self, check_id: str) -> None:
        """A digest opens with the ids of its checks."""
        for index, (call_id, digest, at) in enumerate(self.stops):
            if check_id in digest.split():
                self.stops[index] = (call_id, "", at)


class Held:
    """`lock` guards the state. The disk is written outside it, so that no call waits for that."""

    def __init__(self, path: Path) -> None:
        self.lock = threading.RLock()
        self.reading = threading.Lock()
        self._saving = threading.Lock()
        self.awaited: set[str] = set()
        self._path = path
        self.state = SessionState()
        with suppress(ReflectdError, OSError):  # the transcript tells most of it again
            self.state = SessionState.load_or_new(path)
        self._saved = self._essence()

    def save(self) -> None:
        with self._saving:
            with self.lock:
                essence = self._essence()
                if essence == self._saved:
                    return
                copy = self.state.model_copy(deep=True)
            with suppress(OSError):  # `status` names a full disk, and memory serves until then
                copy.save(self._path)
                self._saved = essence

    def _essence(self) -> tuple[str, int]:
        """An offset that lags costs only some reading, and is worth no write of its own."""
        megabytes = sum(self.state.offsets.values()) // 2**20
        return self.state.model_dump_json(include={"debts", "stops"}), megabytes


def held_for(project: Project, session: str) -> Held:
    with _opening:
        return _held(approvals.home(project) / "sessions" / f"{session}.json")


_held = lru_cache(maxsize=64)(Held)


def prune(project: Project) -> None:
    for path in (approvals.home(project) / "sessions").glob("*.json"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()
