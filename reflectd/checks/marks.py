"""What a call leaves behind for later verdicts: what it pays, and what it makes owed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reflectd.checks.acts import Acts, Change, Ran
from reflectd.checks.book import Book
from reflectd.checks.debts import Kind, Moment
from reflectd.checks.ignored import Ignored, tracked_under
from reflectd.conversation.entries import Entry

_MOST_ACTS = 2**16


class Mark(NamedTuple):
    top: str
    kind: Kind
    key: str
    order: int
    """Within its call."""

    def moment(self, time: float, position: int) -> Moment:
        """`position` orders the calls of one instant."""
        return moment(time, position, self.order)


def moment(time: float, position: int, order: int = 0) -> Moment:
    return time, position * _MOST_ACTS + order


def of_act(book: Book, act: Ran | Change, ignored: Ignored) -> Iterator[Mark]:
    """If its call goes well."""
    if isinstance(act, Change):
        yield from _of_change(book, act, ignored)
        return
    if not act.top:
        return
    for step in act.match.steps:
        yield Mark(act.top, "tried", step, act.order)
        yield Mark(act.top, "paid", step, act.order)
    for check in (book.checks[name] for name in act.match.checks):
        if check.wanted:
            yield Mark(act.top, "ran", check.run_key, act.order)


def _of_change(book: Book, change: Change, ignored: Ignored) -> Iterator[Mark]:
    top, names = change.file
    if change.is_exempt or not book.watched:
        return
    name = names[0].removesuffix("/")
    may_be_a_folder = not change.edits
    if may_be_a_folder and ignored.has(top, f"{name}/"):
        return
    if may_be_a_folder:
        names += (f"{name}/",)
    if may_be_a_folder and not (change.by_hand or change.may_create):  # it is removed
        names += tuple(tracked_under(top, name))
    for key, is_wanted in book.wanted.items():
        if any(map(is_wanted, names)):
            yield Mark(top, "written", key, change.order)
    keys = [key for key, is_watched in book.watched.items() if any(map(is_watched, names))]
    if keys and not ignored.has(top, name):
        yield from (Mark(top, "edited", key, change.order) for key in keys)


def done(book: Book, call: Entry, result: Entry, named: Acts) -> list[Ran | Change]:
    """The named acts that count, now that the result is known."""
    if result.blocked:
        return []
    if has_passed(result):
        return named.in_order
    kept: list[Ran | Change] = [act for act in named.in_order if isinstance(act, Ran)]
    if call.action == "shell" and result.kind == "result" and named.changes:
        # A script fails with its last command, as `sed -i … && make test` does.
        last = len(book.matches(call.text)) - 1
        kept += [change for change in named.changes if change.order < last]
    return kept


def left_by(
    book: Book, counted: Iterable[Ran | Change], result: Entry, ignored: Ignored
) -> list[Mark]:
    """A call that failed or was refused pays nothing."""
    found = [mark for act in counted for mark in of_act(book, act, ignored)]
    if has_passed(result):
        return found
    return [mark for mark in found if mark.kind not in ("paid", "ran")]


def has_passed(result: Entry) -> bool:
    return result.kind == "result" and not result.failed


def never_ran(result: Entry) -> bool:
    return result.blocked or result.kind == "rejection"
