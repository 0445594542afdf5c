"""Learning from a running session's transcripts what its hook could not see.

That is the edits that failed or were refused, and the calls made while the hook or the daemon was
not there.
"""

from contextlib import suppress
from pathlib import Path

from reflectd.checks.budget import TooHard
from reflectd.checks.judge import Judge, Verdict
from reflectd.checks.roots import Roots
from reflectd.checks.session_state import Held
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Reader
from reflectd.hosts import Host

_MOST_OPEN_CALLS = 200


class CatchingUp:
    def __init__(self, judge: Judge, held: Held, roots: Roots, host: Host, transcript: str) -> None:
        self._judge, self._held, self._state = judge, held, held.state
        self._roots, self._host, self._transcript = roots, host, transcript

    def read(self, room: int | None) -> None:
        """No file takes over half of the `room` that is left. Its older part waits until later."""
        with self._held.lock:
            wanted = sorted([*self._judge.steps, *self._judge.watched])
            if self._state.read_for != wanted:
                self._state.read_for = wanted
                self._state.offsets = dict.fromkeys(self._state.offsets, 0)
            offsets = self._state.offsets
            paths = {Path(each) for each in (self._transcript, *offsets) if each}
        if self._transcript:
            paths.update(self._host.transcripts.subagents_of(Path(self._transcript)))
        sizes = {path: path.stat() for path in paths if path.is_file()}
        for path in sorted(sizes, key=lambda path: -sizes[path].st_mtime):
            size, done = sizes[path].st_size, offsets.get(str(path), 0)
            done = done if done <= size else 0
            start = done if room is None else max(done, size - room // 2)
            room = room and room - (size - start)
            if start < size:
                end = self._learn(path, start)
                with self._held.lock:
                    offsets[str(path)] = end if start == done else done

    def _learn(self, path: Path, start: int) -> int:
        """A call counts once it has a result, for the client writes it down before it runs."""
        reader = Reader(path, self._host.transcripts.parser(subagents=True), start)
        calls = dict[str, Entry]()
        for entry in reader:
            if entry.action in ("shell", "edit"):
                calls[entry.call_id] = entry
                if len(calls) > _MOST_OPEN_CALLS:
                    del calls[next(iter(calls))]
            elif entry.kind in ("result", "rejection"):
                self._note(calls.pop(entry.call_id, None), entry, reader.offset)
            elif entry.kind == "interrupt" and entry.at:
                with self._held.lock:
                    self._state.debts.drop_unsettled(entry.at.timestamp())
        return reader.offset

    def _note(self, call: Entry | None, result: Entry, position: int) -> None:
        debts, found = self._state.debts, Verdict()
        succeeded = result.kind == "result" and not result.failed
        if call and not result.blocked:
            with suppress(TooHard):
                judge = self._judge.of_debts
                found = judge.verdict(call, self._roots, lambda *_: False, lambda _: None)
        with self._held.lock:
            is_unknown = result.call_id not in debts.unsettled and not result.blocked
            if call and call.is_edit and not succeeded and is_unknown and result.at:
                debts.drop_unsettled(result.at.timestamp())
            debts.settle(result.call_id, succeeded=succeeded)
            if call and all(result.call_id != stop[0] for stop in self._state.stops):
                moment = call.at.timestamp() if call.at else 0, position
                debts.note(moment, found.tried, found.edited if succeeded else ())
