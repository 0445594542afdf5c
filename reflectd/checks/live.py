"""Judging a call that is about to run.

The hook sees each call and never its result. So the transcripts are read too: for the edits that
failed or were refused, and for the calls made while the hook or the daemon was not there.
"""

import time
from contextlib import suppress
from pathlib import Path

from reflectd.checks import ledger, roots
from reflectd.checks.budget import TooHard
from reflectd.checks.judge import Judge, Verdict
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Reader
from reflectd.hosts import Host
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import limits

_BYTES_BEFORE_A_REPLY = 3 * 2**20
_FLUSH_SECONDS = 0.2
_MOST_OPEN_CALLS = 200


class Live:
    """Serves one firing of the hook."""

    def __init__(
        self, judge: Judge, project: Project, host: Host, session: str, transcript: str
    ) -> None:
        self._judge, self._host, self._transcript = judge, host, transcript
        self._held = ledger.of(project, session)
        self._ledger = self._held.ledger
        self._roots = roots.of(project)
        self._has_read = False

    def verdict(self, call: Entry) -> tuple[Verdict, int]:
        """With how often this same call has now been stopped."""
        with self._held.lock:
            verdict = self._judge.verdict(call, self._roots, self._is_owed, _on_disk)
            for name in verdict.covered - verdict.hits.keys():
                if self._judge.definitions[name].needs:
                    self._ledger.forget_stops(name)
            if not verdict.hits:
                return verdict, 0
            same = records.digest(ascii(([h.subject for h in verdict.hits.values()], call.edits)))
            return verdict, self._ledger.count_stop(call.call_id, " ".join([*verdict.hits, same]))

    def record(self, call: Entry, verdict: Verdict, *, goes_on: bool) -> None:
        """A call that goes on to the user's dialog has been tried, whatever they say."""
        with self._held.lock:
            now = time.time(), 0
            self._ledger.debts.note(now, verdict.tried if goes_on else verdict.refused)
            if goes_on and verdict.edited:
                self._ledger.debts.expect(call.call_id, now, verdict.edited)
            for name in verdict.hits if goes_on else ():
                self._ledger.forget_stops(name)

    def finish(self) -> None:
        """After the reply."""
        self._held.save()
        if self._judge.steps and self._held.reading.acquire(blocking=False):
            try:
                self._read(None)
            finally:
                self._held.reading.release()
            self._held.save()

    def _is_owed(self, since: str, step: str) -> bool:
        debts, give_up = self._ledger.debts, time.monotonic() + _FLUSH_SECONDS
        if not self._has_read:
            self._has_read = True
            self._read(_BYTES_BEFORE_A_REPLY)
        # The row that says an edit was refused can reach the file after the next call's hook.
        while debts.is_owed(since, step) and not debts.is_owed(since, step, for_sure=True):
            if not self._ledger.offsets or self._held.awaited.issuperset(debts.unsettled):
                break
            time.sleep(0.02)
            self._read(_BYTES_BEFORE_A_REPLY // 10)
            if time.monotonic() > give_up:
                self._held.awaited = set(debts.unsettled)
        return debts.is_owed(since, step)

    def _read(self, room: int | None) -> None:
        """No file takes over half of the `room` that is left. Its older part waits until later."""
        with self._held.lock:
            wanted = sorted([*self._judge.steps, *self._judge.watched])
            if self._ledger.read_for != wanted:
                self._ledger.read_for = wanted
                self._ledger.offsets = dict.fromkeys(self._ledger.offsets, 0)
            offsets = self._ledger.offsets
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
                    self._ledger.debts.drop_unsettled(entry.at.timestamp())
        return reader.offset

    def _note(self, call: Entry | None, result: Entry, position: int) -> None:
        debts, found = self._ledger.debts, Verdict()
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
            if call and all(result.call_id != stop[0] for stop in self._ledger.stops):
                moment = call.at.timestamp() if call.at else 0, position
                debts.note(moment, found.tried, found.edited if succeeded else ())


def _on_disk(path: str) -> str | None:
    with suppress(OSError):
        if Path(path).is_file() and Path(path).stat().st_size <= limits.PAYLOAD_BYTES:
            return Path(path).read_bytes().decode(errors="replace")
    return None
