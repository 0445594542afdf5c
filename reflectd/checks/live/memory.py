"""The records of calls as the daemon holds them. They are saved after a reply, never before."""

import os
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from reflectd.checks import approvals
from reflectd.checks.debts import Moment
from reflectd.checks.live.record import SessionState, Worktrees
from reflectd.checks.live.tails import Tail
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system.errors import ReflectdError

_KEEP_SECONDS = 60 * 86400
_PENDING_SECONDS = 86400
_R = TypeVar("_R", bound=Record)

lock = threading.RLock()
"""It guards all the records, and is never held while a file is read or written."""
_opening = threading.Lock()


class _Held(Generic[_R]):
    def __init__(self, kind: type[_R], path: Path) -> None:
        self.record = kind()
        with suppress(ReflectdError, OSError):  # the transcript tells most of it again
            self.record = kind.load_or_new(path)
        self._path = path
        self._saving = threading.Lock()
        self._saved = self._essence()

    def save(self) -> None:
        with self._saving:
            with lock:
                essence = self._essence()
                if essence == self._saved:
                    return
                copy = self.record.model_validate_json(self.record.model_dump_json())
            with suppress(OSError):  # `status` names a full disk, and memory serves until then
                copy.save(self._path)
                self._saved = essence

    def _essence(self) -> tuple[int, int]:
        """An offset that lags costs only some reading, and is worth no write of its own."""
        megabytes = sum(getattr(self.record, "offsets", {}).values()) // 2**20
        return hash(self.record.model_dump_json(exclude={"offsets"})), megabytes


class Memory:
    """Of one session."""

    def __init__(self, path: Path, shared: _Held[Worktrees]) -> None:
        self._shared = shared
        self._own = _Held(SessionState, path)
        self.worktrees = shared.record
        self.state = self._own.record
        self._hold_mark = path.with_suffix(".held")
        self.judging = threading.Lock()
        self.reading = threading.Lock()
        self.reading_back = threading.Lock()
        self.tails: dict[Path, Tail] = {}
        self.has_gaps = False
        """Some tail began after what had been read."""
        self.answer = ""
        """The agent's last words, unless a prompt, a call or a turn's end came after them."""
        self.waited_for: set[str] = set()
        """The calls whose results did not come in time."""

    def mark_as_held(self, turn: Moment) -> bool:
        """Returns whether that is news. A reply waits for this, so nothing is synced."""
        name = f"{turn[0]:24.6f} {turn[1]:24}".encode()
        self._hold_mark.parent.mkdir(0o700, exist_ok=True)
        descriptor = os.open(self._hold_mark, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            last = os.read(descriptor, len(name))
            os.pwrite(descriptor, name, 0)
        finally:
            os.close(descriptor)
        return last != name

    def save(self) -> None:
        self._shared.save()  # first, because the session's record says that this has been read
        self._own.save()


_shared: "WeakValueDictionary[Path, _Held[Worktrees]]" = WeakValueDictionary()


def of_session(project: Project, session: str) -> Memory:
    with _opening:
        return _memory(approvals.home(project), session)


@lru_cache(maxsize=64)
def _memory(home: Path, session: str) -> Memory:
    shared = _shared.get(home) or _Held(Worktrees, home / "worktrees.json")
    _shared[home] = shared
    return Memory(home / "sessions" / f"{session}.json", shared)


def prune_sessions(project: Project) -> None:
    for path in (approvals.home(project) / "sessions").glob("*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()


def prune_worktrees(worktrees: Worktrees) -> None:
    """Of worktrees that are gone, and of sessions that were killed."""
    gone = [top for top in list(worktrees.debts) if not os.path.isdir(top)]
    with lock:
        for top in gone:
            worktrees.debts.pop(top, None)
        for call in list(worktrees.pending.values()):
            if time.time() - call.at > _PENDING_SECONDS:
                worktrees.close(call.session)
