"""What a running session's transcript tells that its hook cannot see.

That is how each call went, what the host saw it change, the calls that no hook ran for, and where
each turn began.
"""

from collections.abc import Callable

from reflectd.checks import acts, marks
from reflectd.checks.acts import Change
from reflectd.checks.book import Book
from reflectd.checks.budget import TooHard
from reflectd.checks.debts import MOST_PAYMENTS, Moment
from reflectd.checks.ignored import Ignored
from reflectd.checks.live import memory
from reflectd.checks.live.memory import Memory
from reflectd.checks.live.record import Pending, Turn
from reflectd.checks.live.tails import Read
from reflectd.checks.marks import Mark
from reflectd.checks.roots import Roots
from reflectd.conversation.entries import Entry
from reflectd.store import records

Review = Callable[[list[Change], Pending], None]
"""Takes the changes that the host recorded for a call which the hook let through."""


class Learning:
    def __init__(
        self, book: Book, held: Memory, session: str, roots: Roots, ignored: Ignored, review: Review
    ) -> None:
        self._book = book
        self._held = held
        self._state = held.state
        self._session = session
        self._roots = roots
        self._ignored = ignored
        self._review = review

    def learn(self, read: Read, is_own: bool) -> None:
        """A call counts once it has a result, for the client writes it down before it runs."""
        if read.entry.kind in ("result", "rejection"):
            self._result(read)
        elif read.entry.kind == "ended":
            with memory.lock:
                self._ended(read.entry)
        elif is_own:
            with memory.lock:
                self._of_the_turn(read)

    def _of_the_turn(self, read: Read) -> None:
        entry = read.entry
        state = self._state
        moment = marks.moment(_time_of(entry), read.position)
        if entry.kind in ("answer", "call", "prompt"):
            self._held.answer = entry.text if entry.kind == "answer" else ""
        if entry.kind == "compaction" and moment > state.compacted:
            state.compacted = moment
            state.reminded = []
        if moment <= state.turn.began:
            return
        if entry.kind == "prompt" and not entry.mid_turn:
            owes_from = state.turn.owes_from if state.turn.is_put_off else moment
            state.turn = Turn(began=moment, owes_from=owes_from)
            self._held.worktrees.drop_pending(self._session, moment[0])
        elif entry.kind == "interrupt":
            state.turn.is_interrupted = True
            self._held.worktrees.drop_pending(self._session, moment[0])
        elif entry.kind == "running" and entry.text:
            state.turn.running = [*state.turn.running, digest(entry)]

    def _result(self, read: Read) -> None:
        result, position, call = read
        if call and result.failed and self._state.was_stopped(result.call_id):
            result = result._replace(blocked=True)  # an older client does not say so
        found, recorded = self._marks(call, result) if call else ([], [])
        with memory.lock:
            pending = self._take_pending(call, result)
            self._note(result.call_id, found, _time_of(call or result), position)
            if pending and marks.never_ran(result):
                self._take_back_reminders(pending)
            if call and (running := self._state.turn.running):
                self._state.turn.running = [each for each in running if each != digest(call)]
        if pending and recorded:
            self._review(recorded, pending)

    def _note(self, call_id: str, found: list[Mark], time: float, position: int) -> None:
        state = self._state
        paid = []
        for mark in found:
            moment = mark.moment(time, position)
            self._note_mark(mark, moment)
            if mark.kind == "paid":
                paid.append((mark, moment))
            elif mark.kind == "edited" and moment > state.turn.owes_from:
                state.turn.top = mark.top
        if paid:
            state.payments = dict([*state.payments.items(), (call_id, paid)][-MOST_PAYMENTS:])

    def _note_mark(self, mark: Mark, moment: Moment) -> None:
        self._state.debts.note(mark.kind, mark.key, moment)
        self._held.worktrees.note(mark, moment)

    def _ended(self, entry: Entry) -> None:
        if not entry.failed:
            return
        for mark, moment in self._state.payments.get(entry.call_id, ()):
            self._note_mark(mark._replace(kind="failed"), moment)

    def _take_back_reminders(self, refused: Pending) -> None:
        """The sentence was to come with the call's result."""
        for name in refused.hits:
            check = self._book.checks.get(name)
            if check and check.definition.remind == "after" and name in self._state.reminded:
                self._state.reminded.remove(name)

    def _marks(self, call: Entry, result: Entry) -> tuple[list[Mark], list[Change]]:
        try:
            named = acts.named(self._book, call, self._roots)
            recorded = acts.recorded(self._book, call, result, self._roots)
            counted = [*marks.done(self._book, call, result, named), *recorded]
        except TooHard:
            return [], []
        return marks.left_by(self._book, counted, result, self._ignored), recorded

    def _take_pending(self, call: Entry | None, result: Entry) -> Pending | None:
        """A host may record a call that never ran under another id than its hook gave, or not."""
        worktrees = self._held.worktrees
        if result.call_id in worktrees.pending:
            return worktrees.pending.pop(result.call_id)
        if call is None:
            return None
        for call_id, pending in worktrees.of_session(self._session).items():
            if pending.at <= _time_of(result) and pending.digest == digest(call):
                return worktrees.pending.pop(call_id)
        if call.is_edit and not (marks.has_passed(result) or result.blocked):
            worktrees.drop_pending(self._session, _time_of(result))
        return None


def digest(call: Entry) -> str:
    return records.digest(ascii((call.text, [edit.path for edit in call.edits])))[:16]


def _time_of(entry: Entry) -> float:
    return entry.at.timestamp() if entry.at else 0
