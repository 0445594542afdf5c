"""What is stored of the calls in a project: for each session, and for each of its worktrees."""

import time

from pydantic import Field

from reflectd.checks.debts import NEVER, Debts, Kind, Moment
from reflectd.checks.marks import Mark
from reflectd.store.records import Model, Record

_REPEAT_SECONDS = 30 * 60
_MOST_STOPS = 50
_MOST_PENDING = 50


class Turn(Model):
    """All that follows one prompt of the user's."""

    began: Moment = NEVER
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
    at: float
    marks: list[Mark]
    hits: list[str]
    """The checks that fired on it."""


class Worktrees(Record):
    debts: dict[str, Debts] = Field(default_factory=dict)
    """By the top of each."""
    pending: dict[str, Pending] = Field(default_factory=dict)
    """By the id of each call."""

    def latest(self, top: str, kind: Kind, key: str) -> Moment:
        moments = [self.debts[top].latest(kind, key)] if top in self.debts else [NEVER]
        for call in self.pending.values():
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
        """They never ran, or else they count when their results come."""
        for call_id, call in self.of_session(session).items():
            if call.at <= before:
                del self.pending[call_id]

    def close(self, session: str) -> None:
        """An edit with no result may have been made, and a step with none has not passed."""
        for call_id, call in self.of_session(session).items():
            call.marks = [mark for mark in call.marks if mark.kind not in ("paid", "ran")]
            self._assume(call_id)

    def _assume(self, call_id: str) -> None:
        if call := self.pending.pop(call_id, None):
            for mark in call.marks:
                self.note(mark, mark.moment(call.at, 0))
