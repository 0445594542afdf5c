"""What is stored of the calls in a project: for each session, and for each of its worktrees."""

import time

from pydantic import Field

from reflectd.checks.debts import NEVER, Debts, Kind, Moment
from reflectd.checks.marks import Mark
from reflectd.store.records import Model, Record

_REPEAT_SECONDS = 30 * 60
_MOST_STOPS = 50
_MOST_PENDING = 50
_PAYMENTS = ("paid", "ran")


class Turn(Model):
    """All that follows one prompt of the user's."""

    began: Moment = NEVER
    owes_from: Moment = NEVER
    """When it began, or else the turn before it whose end was put off."""
    is_put_off: bool = False
    """It last ended while subagents were at work."""
    top: str = ""
    """The worktree of its last edit."""
    is_interrupted: bool = False
    running: list[str] = Field(default_factory=list)
    """Digests of its commands that go on in the background."""
    is_held: bool = False
    held_for: list[str] = Field(default_factory=list)
    """The checks that it was held for, until it has ended again."""
    is_told: bool = False
    """The user has heard what it left owed."""


class Breach(Model):
    """A ban that an inline script broke. It is kept until the agent has been told."""

    check: str
    file: str
    is_shown: bool = False


class SessionState(Record):
    debts: Debts = Field(default_factory=Debts)
    """Of this session alone, in all worktrees."""
    turn: Turn = Field(default_factory=Turn)
    compacted: Moment = NEVER
    offsets: dict[str, int] = Field(default_factory=dict)
    """How far each transcript has been read for the steps and the files in `read_for`."""
    read_for: list[str] = Field(default_factory=list)
    stops: list[tuple[str, str, float]] = Field(default_factory=list)
    """The latest stopped calls: the id, a digest of what was stopped, and the time."""
    reminded: list[str] = Field(default_factory=list)
    """The checks that have shown their sentence at a call, since the last compaction."""
    shown_at_end: list[str] = Field(default_factory=list)
    is_told_of_background: bool = False
    asked: dict[str, Moment] = Field(default_factory=dict)
    """By check and worktree: when its command had last run, as it asked for an edit."""
    awaited: dict[str, str] = Field(default_factory=dict)
    """The checks that stopped a call, with its worktree, until it is known what came of that."""
    payments: dict[str, list[tuple[Mark, Moment]]] = Field(default_factory=dict)
    """What its latest calls paid, by their ids. One that is still running may yet fail."""
    breaches: list[Breach] = Field(default_factory=list)
    created: list[str] = Field(default_factory=list)
    """Its new files that a check with `existing` covers, for where git cannot tell."""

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


class Pending(Model):
    """A call that was let through. It counts as a success until its result has been read."""

    session: str
    host: str
    transcript: str
    subagent: str
    digest: str
    is_shell: bool
    has_an_inline_script: bool
    at: float
    marks: list[Mark]
    hits: list[str]
    """The checks that fired on it."""


class Worktrees(Record):
    debts: dict[str, Debts] = Field(default_factory=dict)
    """By the top of each."""
    pending: dict[str, Pending] = Field(default_factory=dict)
    """By the id of each call."""

    def latest(self, session: str, top: str, kind: Kind, key: str) -> Moment:
        """Another session's step may be waiting at a dialog, and has paid nothing yet."""
        moments = [self.debts[top].latest(kind, key)] if top in self.debts else [NEVER]
        for call in self.pending.values():
            if call.session != session and kind in _PAYMENTS:
                continue
            for mark in call.marks:
                if mark[:3] == (top, kind, key):
                    moments.append(mark.moment(call.at, 0))
        return max(moments)

    def note(self, mark: Mark, moment: Moment) -> None:
        if mark.top not in self.debts:
            self.debts[mark.top] = Debts()
        self.debts[mark.top].note(mark.kind, mark.key, moment)

    def expect(self, call_id: str, call: Pending) -> None:
        self._assume(call_id)
        if len(self.pending) >= _MOST_PENDING:
            self._assume(next(iter(self.pending)))
        self.pending[call_id] = call

    def of_session(self, session: str) -> dict[str, Pending]:
        return {key: call for key, call in self.pending.items() if call.session == session}

    def drop_pending(self, session: str, before: float) -> None:
        """An edit tool's call never ran. A command may have been cut short."""
        for call_id, call in self.of_session(session).items():
            if call.at <= before and call.is_shell:
                self._cut_short(call_id)
            elif call.at <= before:
                del self.pending[call_id]

    def close(self, session: str) -> None:
        for call_id in self.of_session(session):
            self._cut_short(call_id)

    def _cut_short(self, call_id: str) -> None:
        """An edit with no result may have been made, and a step with none has not passed."""
        call = self.pending[call_id]
        call.marks = [mark for mark in call.marks if mark.kind not in _PAYMENTS]
        self._assume(call_id)

    def _assume(self, call_id: str) -> None:
        if call := self.pending.pop(call_id, None):
            for mark in call.marks:
                self.note(mark, mark.moment(call.at, 0))
