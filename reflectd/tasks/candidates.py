"""Finds in a transcript what may have been defects."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from reflectd.conversation.entries import Entry
from reflectd.tasks import clock, commands
from reflectd.tasks.clock import Span, Timed
from reflectd.tasks.record import Candidate
from reflectd.text import display
from reflectd.text.redact import redact


@dataclass
class _Failure:
    at: datetime
    command: str
    kinds: frozenset[str]
    edits: int = 0


def find(session: list[Timed], spans: list[Span]) -> list[Candidate]:
    calls = {entry.call_id: entry for _, entry in session if entry.kind == "call"}
    results = [
        (at, calls[e.call_id], e) for at, e in session if e.kind == "result" and e.call_id in calls
    ]
    found = [*_failed_checks(results), *_failed_calls(results), *_redirections(session, calls)]
    for candidate in found:
        candidate.description = display.line(redact(candidate.description), 240)
        if candidate.fixed:
            candidate.fix_seconds = clock.net_seconds(spans, candidate.found, candidate.fixed)
    return found


def _failed_checks(results: list[tuple[datetime, Entry, Entry]]) -> Iterator[Candidate]:
    """A check that failed, then edits, then a pass. A pass with no edit between shows no defect."""
    failing: list[_Failure] = []
    for at, call, result in results:
        for failure in failing:
            failure.edits += call.is_edit and not result.failed
        kinds = commands.checks_in(call)
        same = [failure for failure in failing if failure.kinds & kinds]
        if kinds and result.failed and not same:
            failing.append(_Failure(at, call.text, kinds))
        for failure in () if result.failed else same:
            failing.remove(failure)
            if failure.edits:
                edits = display.count(failure.edits, "edit")
                story = f"{_short(failure.command)} failed, and passed after {edits}"
                yield Candidate(kind="failed check", found=failure.at, fixed=at, description=story)
    for failure in failing:
        story = f"{_short(failure.command)} failed, and was not seen to pass"
        yield Candidate(kind="failed check", found=failure.at, unresolved=True, description=story)


def _failed_calls(results: list[tuple[datetime, Entry, Entry]]) -> Iterator[Candidate]:
    """The same call failing several times in a row is one mistake."""

    def story(item: tuple[datetime, Entry, Entry]) -> str:
        _, call, result = item
        is_failure = (
            result.failed and not commands.checks_in(call) and not commands.is_bookkeeping(call)
        )
        return f"{call.tool} {_short(call.path or call.text)}".strip() if is_failure else ""

    for what, group in groupby(results, story):
        (at, _, first), *repeats = group
        if what:
            times = f" {len(repeats) + 1} times" if repeats else ""
            description = f"{what} failed{times}: {first.text}"
            yield Candidate(kind="failed call", found=at, description=description)


def _redirections(session: list[Timed], calls: dict[str, Entry]) -> Iterator[Candidate]:
    """One for each time the user stepped in, however many calls that stopped."""
    pending: Candidate | None = None
    for at, entry in session:
        if entry.kind in ("rejection", "interrupt") and pending is None:
            call = calls.get(entry.call_id)
            act = (
                f"rejected {call.tool} {_short(call.path or call.text)}" if call else "interrupted"
            )
            pending = Candidate(kind="redirection", found=at, description=f"The user {act.strip()}")
            yield pending
        is_reason = entry.kind in ("rejection", "prompt") and entry.text
        if pending and is_reason and not pending.description.endswith(entry.text):
            pending.description += f", and said: {entry.text}"
        if entry.kind in ("prompt", "answer", "call"):
            pending = None


def _short(subject: str) -> str:
    return display.line(redact(subject), 80)
