"""Judging a call that is about to run. The hook sees each call, and never its result."""

import time
from contextlib import suppress
from pathlib import Path

from reflectd.checks import roots, session_state
from reflectd.checks.catch_up import CatchingUp
from reflectd.checks.judge import Judge, Verdict
from reflectd.conversation.entries import Entry
from reflectd.hosts import Host
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import limits

_BYTES_BEFORE_A_REPLY = 3 * 2**20
_FLUSH_SECONDS = 0.2


class Live:
    """Serves one firing of the hook."""

    def __init__(
        self, judge: Judge, project: Project, host: Host, session: str, transcript: str
    ) -> None:
        self._judge = judge
        self._held = session_state.held_for(project, session)
        self._state = self._held.state
        self._roots = roots.for_project(project)
        self._past = CatchingUp(judge, self._held, self._roots, host, transcript)
        self._has_read = False

    def verdict(self, call: Entry) -> tuple[Verdict, int]:
        """With how often this same call has now been stopped."""
        with self._held.lock:
            verdict = self._judge.verdict(call, self._roots, self._is_owed, _on_disk)
            for name in verdict.covered - verdict.hits.keys():
                if self._judge.definitions[name].needs:
                    self._state.forget_stops(name)
            if not verdict.hits:
                return verdict, 0
            same = records.digest(ascii((call.subagent, call.text.split(), call.edits)))
            return verdict, self._state.count_stop(call.call_id, " ".join([*verdict.hits, same]))

    def record(self, call: Entry, verdict: Verdict, *, goes_on: bool) -> None:
        """A call that goes on to the user's dialog has been tried, whatever they say."""
        with self._held.lock:
            now = (time.time(), 0)
            if not goes_on:
                self._state.debts.note(now, verdict.refused)
                return
            self._state.debts.note(now, verdict.tried)
            if verdict.edited:
                self._state.debts.expect(call.call_id, now, verdict.edited)
            for name in verdict.hits:
                self._state.forget_stops(name)

    def finish(self, *, may_store: bool = True) -> None:
        """After the reply. What is not stored, a new daemon learns again from the transcript."""
        if may_store:
            self._held.save()
        if self._judge.steps and self._held.reading.acquire(blocking=False):
            try:
                self._past.read(None)
            finally:
                self._held.reading.release()
            if may_store:
                self._held.save()

    def _is_owed(self, since: str, step: str) -> bool:
        debts = self._state.debts
        give_up = time.monotonic() + _FLUSH_SECONDS
        if not self._has_read:
            self._has_read = True
            self._past.read(_BYTES_BEFORE_A_REPLY)
        # The row that says an edit was refused can reach the file after the next call's hook.
        while debts.is_owed(since, step) and not debts.is_owed(since, step, for_sure=True):
            if not self._state.offsets or self._held.awaited.issuperset(debts.unsettled):
                break
            time.sleep(0.02)
            self._past.read(_BYTES_BEFORE_A_REPLY // 10)
            if time.monotonic() > give_up:
                self._held.awaited = set(debts.unsettled)
        return debts.is_owed(since, step)


def _on_disk(path: str) -> str | None:
    with suppress(OSError):
        if Path(path).is_file() and Path(path).stat().st_size <= limits.PAYLOAD_BYTES:
            return Path(path).read_bytes().decode(errors="replace")
    return None
