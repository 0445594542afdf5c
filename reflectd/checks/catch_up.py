"""Learning from a running session's transcripts what its hook could not see.

That is the edits that failed or were refused, and the calls made while the hook or the daemon was
not there.
"""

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
        self._judge = judge
        self._held = held
        self._state = held.state
        self._roots = roots
        self._host = host
        self._transcript = transcript

    def read(self, room: int | None) -> None:
        """No file takes over half of the `room` that is left. Its older part waits until later."""
        offsets = self._offsets()
        stats = {path: path.stat() for path in self._transcripts() if path.is_file()}
        for path in sorted(stats, key=lambda path: -stats[path].st_mtime):
            size = stats[path].st_size
            done = offsets.get(str(path), 0)
            if done > size:  # it was cut back
                done = 0
            start = done
            if room is not None:
                start = max(done, size - room // 2)
                room -= size - start
            if start < size:
                end = self._learn(path, start)
                with self._held.lock:
                    offsets[str(path)] = end if start == done else done

    def _offsets(self) -> dict[str, int]:
        """Once other steps or files matter, all has to be read again."""
        wanted = sorted([*self._judge.steps, *self._judge.watched])
        with self._held.lock:
            if self._state.read_for != wanted:
                self._state.read_for = wanted
                self._state.offsets = dict.fromkeys(self._state.offsets, 0)
            return self._state.offsets

    def _transcripts(self) -> set[Path]:
        with self._held.lock:
            paths = {Path(each) for each in (self._transcript, *self._state.offsets) if each}
        if self._transcript:
            paths.update(self._host.transcripts.subagents_of(Path(self._transcript)))
        return paths

    def _learn(self, path: Path, start: int) -> int:
        """A call counts once it has a result, for the client writes it down before it runs."""
        reader = Reader(path, self._host.transcripts.parser(subagents=True), start)
        calls: dict[str, Entry] = {}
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
        found = Verdict()
        if call and not result.blocked:
            found = self._effects(call)
        debts = self._state.debts
        succeeded = result.kind == "result" and not result.failed
        with self._held.lock:
            is_failed_edit = call is not None and call.is_edit and not succeeded
            is_unknown = result.call_id not in debts.unsettled and not result.blocked
            if is_failed_edit and is_unknown and result.at:
                debts.drop_unsettled(result.at.timestamp())
            debts.settle(result.call_id, succeeded=succeeded)
            if call and not self._state.was_stopped(result.call_id):
                when = call.at.timestamp() if call.at else 0
                edited = found.edited if succeeded else ()
                debts.note((when, position), found.tried, edited)

    def _effects(self, call: Entry) -> Verdict:
        """What a past call paid, and what it made owed."""
        try:
            return self._judge.of_debts.verdict(
                call, self._roots, is_owed=lambda since, step: False, before=lambda path: None
            )
        except TooHard:
            return Verdict()
