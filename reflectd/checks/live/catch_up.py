"""Reading what is new in a running session's transcripts, as far as a reply has time for."""

from collections.abc import Callable
from pathlib import Path

from reflectd.checks.book import Book
from reflectd.checks.live import memory
from reflectd.checks.live.memory import Memory
from reflectd.checks.live.tails import Read, Tail
from reflectd.hosts import Host

Learn = Callable[[Read, bool], None]
"""Takes what was read, and whether that is from the session's own transcript."""

_MOST_TAILS = 16


class CatchingUp:
    def __init__(self, book: Book, held: Memory, host: Host, transcript: str, learn: Learn) -> None:
        self._book = book
        self._held = held
        self._state = held.state
        self._host = host
        self._transcript = transcript
        self._learn = learn

    def latest(self, room: int) -> None:
        """No file takes over half of the `room` that is left. Its older part waits until later."""
        with self._held.reading:
            self._start_again_if_due()
            for path, size in self._sizes().items():
                tail = self._tail(path, size, room // 2)
                if tail:
                    room -= size - tail.end
                    self._read(path, tail)

    def skipped(self) -> bool:
        """Reads all that `latest` had no room for, after a reply. Returns whether there was any."""
        if not self._held.has_gaps or not self._held.reading_back.acquire(blocking=False):
            return False
        try:
            self._held.has_gaps = False
            for path, size in self._sizes().items():
                done = self._state.offsets.get(str(path), 0)
                tail = self._held.tails.get(path)
                if done < (tail.start if tail else size):
                    self._read(path, self._new_tail(path, done))
            return True
        finally:
            self._held.reading_back.release()

    def _start_again_if_due(self) -> None:
        """Once other steps or files matter, all has to be read again."""
        if self._state.read_for != self._book.keys:
            with memory.lock:
                self._state.read_for = self._book.keys
                self._state.offsets = dict.fromkeys(self._state.offsets, 0)
            self._held.tails.clear()

    def _sizes(self) -> dict[Path, int]:
        """The file that was written last comes first."""
        with memory.lock:
            paths = {Path(each) for each in (self._transcript, *self._state.offsets) if each}
        if self._transcript:
            paths.update(self._host.transcripts.subagents_of(Path(self._transcript)))
        stats = {path: path.stat() for path in paths if path.is_file()}
        newest_first = sorted(stats, key=lambda path: -stats[path].st_mtime)
        return {path: stats[path].st_size for path in newest_first}

    def _tail(self, path: Path, size: int, room: int) -> Tail | None:
        """None where nothing is new."""
        tails = self._held.tails
        tail = tails.get(path)
        done = tail.end if tail else self._state.offsets.get(str(path), 0)
        if done == size:
            return None
        if done > size:  # it was cut back
            done = 0
            tail = None
            with memory.lock:
                self._state.offsets[str(path)] = 0
        if tail is None or size - done > room:
            tail = self._new_tail(path, max(done, size - room))
        tails.pop(path, None)
        tails[path] = tail
        if len(tails) > _MOST_TAILS:
            del tails[next(iter(tails))]
        return tail

    def _new_tail(self, path: Path, start: int) -> Tail:
        return Tail(path, self._host.transcripts.parser_of_calls(("answers", "turns")), start)

    def _read(self, path: Path, tail: Tail) -> None:
        is_own = str(path) == self._transcript
        for read in tail.more():
            self._learn(read, is_own)
        with memory.lock:
            done = self._state.offsets.get(str(path), 0)
            if tail.start <= done:
                done = max(done, tail.settled)
            else:
                self._held.has_gaps = True
            self._state.offsets[str(path)] = done
