"""Finds in a transcript what may have been defects."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from reflectd.conversation.entries import Entry
from reflectd.tasks import clock, commands
from reflectd.tasks.clock import Span, Timed
from reflectd.tasks.record import Candidate
from reflectd.text import display
from reflectd.text.redact import redact


class _Outcome(NamedTuple):
    at: datetime
    call: Entry
    result: Entry


@dataclass
class _Failure:
    at: datetime
    command: str
    kinds: frozenset[str]
    edits: int = 0


def find(session: list[Timed], spans: list[Span]) -> list[Candidate]:
    calls = {entry.call_id: entry for _, entry in session if entry.kind == "call"}
    results = [
        _Outcome(at, calls[entry.call_id], entry)
        for at, entry in session
        if entry.kind == "result" and entry.call_id in calls
    ]
    found = [*_failed_checks(results), *_failed_calls(results), *_redirections(session, calls)]
    for candidate in found:
        candidate.description = display.line(redact(candidate.description), 240)
        if candidate.fixed:
            candidate.fix_seconds = clock.net_seconds(spans, candidate.found, candidate.fixed)
    return found


def _failed_checks(results: list[_Outcome]) -> Iterator[Candidate]:
    """A check that failed, then edits, then a pass. A pass with no edit between shows no defect."""
    failing: list[_Failure] = []
    for at, call, result in results:
        kinds = commands.checks_in(call)
        same = [failure for failure in failing if failure.kinds & kinds]
        if result.failed:
            if kinds and not same:
                failing.append(_Failure(at, call.text, kinds))
            continue
        if call.is_edit:
            for failure in failing:
                failure.edits += 1
        for failure in same:
            failing.remove(failure)
            if failure.edits:
                edits = display.count(failure.edits, "edit")
                story = f"{_short(failure.command)} failed, and passed after {edits}"
                yield Candidate(kind="failed check", found=failure.at, fixed=at, description=story)
    for failure in failing:
        story = f"{_short(failure.command)} failed, and was not seen to pass"
        yield Candidate(kind="failed check", found=failure.at, unresolved=True, description=story)


def _failed_calls(results: list[_Outcome]) -> Iterator[Candidate]:
    """The same call failing several times in a row is one mistake."""
    for what, group in groupby(results, _what_failed):
        if not what:
            continue
        first, *repeats = group
        times = f" {len(repeats) + 1} times" if repeats else ""
        description = f"{what} failed{times}: {first.result.text}"
        yield Candidate(kind="failed call", found=first.at, description=description)


def _what_failed(outcome: _Outcome) -> str:
    call = outcome.call
    if not outcome.result.failed or commands.checks_in(call) or commands.is_bookkeeping(call):
        return ""
    return _named(call).strip()


def _named(call: Entry) -> str:
    return f"{call.tool} {_short(call.path or call.text)}"


def _redirections(session: list[Timed], calls: dict[str, Entry]) -> Iterator[Candidate]:
    """One for each time the user stepped in, however many calls that stopped."""
    pending: Candidate | None = None
    for at, entry in session:
        if entry.kind in ("rejection", "interrupt") and pending is None:
            call = calls.get(entry.call_id)
            act = f"rejected {_named(call)}" if call else "interrupted"
            pending = Candidate(kind="redirection", found=at, description=f"The user {act.strip()}")
            yield pending
        reason = entry.text if entry.kind in ("rejection", "prompt") else ""
        if pending and reason and not pending.description.endswith(reason):
            pending.description += f", and said: {reason}"
        if entry.kind in ("prompt", "answer", "call"):
            pending = None


def _short(subject: str) -> str:
    return display.line(redact(subject), 80)
