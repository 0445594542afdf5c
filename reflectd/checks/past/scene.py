"""A past session as the judge sees it. It starts with nothing owed."""

from collections import defaultdict

from reflectd.checks import marks
from reflectd.checks.acts import Change, Ran
from reflectd.checks.book import Book
from reflectd.checks.debts import MOST_PAYMENTS, Debts, Kind, Moment
from reflectd.checks.ignored import Ignored
from reflectd.checks.judge import Verdict
from reflectd.checks.marks import Mark
from reflectd.checks.roots import File, Roots
from reflectd.conversation.entries import Entry


class Past:
    """It is the judge's `Scene`, for the call that `turn_to` was last given."""

    def __init__(self, book: Book, roots: Roots) -> None:
        self.roots = roots
        self.ignored = Ignored()
        self.debts = Debts()
        """In all worktrees."""
        self.reminded: set[str] = set()
        self.background: set[str] = set()
        """The commands that were not seen to end, by their ids or their texts."""
        self._payments: dict[str, tuple[list[Mark], int]] = {}
        self._book = book
        self._by_top: defaultdict[str, Debts] = defaultdict(Debts)
        self._asked: dict[tuple[str, str], Moment] = {}
        self._created: dict[File, bool] = {}
        """True where that is sure."""
        self._branches: dict[str, str] = {}
        self._recorded_branch = ""
        self._call = Entry("call")
        self._result = Entry("result")

    def turn_to(self, call: Entry, result: Entry) -> None:
        self._call = call
        self._result = result
        self.background.discard(call.text)
        # For the rest of a turn, a host may go on recording the branch that the agent has left.
        if call.branch not in ("", self._recorded_branch):
            self._recorded_branch = call.branch
            self._branches[self.roots.top_of(call.cwd)] = call.branch

    def begin_turn(self) -> None:
        self._recorded_branch = ""

    def latest(self, top: str, kind: Kind, key: str) -> Moment:
        return self._by_top[top].latest(kind, key)

    def was_asked(self, check: str, top: str) -> bool:
        return self._asked.get((check, top)) == self._last_run(check, top)

    def was_reminded(self, check: str) -> bool:
        return check in self.reminded

    def branch(self, folder: str) -> str | None:
        top = self.roots.top_of(folder)
        return self._branches.get(top) if top else None

    def is_existing(self, change: Change) -> bool | None:
        if change.file in self._created:
            return False if self._created[change.file] else None
        if self._creates(change):
            return False
        is_recorded = any(edit.path == change.path for edit in self._result.edits)
        return None if change.may_create and not is_recorded else True

    def before(self, change: Change) -> str | None:
        """A write fails mostly because the file is there unread, so that is no new one."""
        result = self._result
        if not self._call.is_edit:
            return None
        is_unknown = result.failed and not result.blocked and change.edits[0].whole
        return change.edits[0].new if is_unknown else result.before

    def note_verdict(self, verdict: Verdict) -> None:
        for name, hit in verdict.hits.items():
            comes_with_the_result = self._book.checks[name].definition.remind == "after"
            if not (comes_with_the_result and marks.never_ran(self._result)):
                self.reminded.add(name)
            if hit.owed.edit:
                self._asked[name, hit.top] = self._last_run(name, hit.top)

    def note_acts(self, counted: list[Ran | Change], left: list[Mark], number: int) -> None:
        for act in counted:
            if isinstance(act, Change):
                self._note_creation(act)
            elif act.branch and marks.has_passed(self._result):
                self._branches[act.top] = act.branch
        for mark in left:
            self._note(mark, number)
        if paid := [mark for mark in left if mark.kind == "paid"]:
            latest = [*self._payments.items(), (self._call.call_id, (paid, number))]
            self._payments = dict(latest[-MOST_PAYMENTS:])

    def follow_background(self, entry: Entry) -> None:
        """Takes the start or the end of a command that runs there."""
        if entry.kind == "running":
            self.background.add(entry.call_id or entry.text)
            return
        self.background.discard(entry.call_id)
        paid, number = self._payments.pop(entry.call_id, ([], 0))
        if entry.failed:
            for mark in paid:
                self._note(mark._replace(kind="failed"), number)

    def _note(self, mark: Mark, number: int) -> None:
        moment = mark.moment(0, number)
        self.debts.note(mark.kind, mark.key, moment)
        self._by_top[mark.top].note(mark.kind, mark.key, moment)

    def _last_run(self, check: str, top: str) -> Moment:
        return self.latest(top, "ran", self._book.checks[check].run_key)

    def _note_creation(self, change: Change) -> None:
        guards = (check for check in self._book.on_files.values() if check.definition.existing)
        if any(check.files(change.file.names[0]) for check in guards):
            is_existing = self.is_existing(change)
            if not is_existing:
                self._created[change.file] = is_existing is False

    def _creates(self, change: Change) -> bool:
        result = self._result
        if self._call.is_edit:
            return change.creates or result.before == ""
        return any(edit.creates and edit.path == change.path for edit in result.edits)
