"""When the agent was at work, as the transcripts' timestamps tell it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import pairwise

from reflectd.conversation.entries import Action, Entry
from reflectd.tasks.record import Mark, Stint

Span = tuple[datetime, datetime]
Timed = tuple[datetime, Entry]

# A sleeping laptop, or a dialog in an older client, leaves only a gap too long for the work.
_LONGEST_INSTANT = timedelta(seconds=30)
_LONGEST_STEP = timedelta(minutes=10, seconds=30)  # the client's longest Bash timeout
_LONGEST_DELEGATION = timedelta(minutes=60)


def in_order(entries: Iterable[Entry]) -> list[Timed]:
    steps = (e for e in entries if e.kind not in ("choice", "compaction", "rewind"))
    return sorted(((entry.at, entry) for entry in steps if entry.at), key=lambda timed: timed[0])


def working(session: list[Timed]) -> Iterator[Span]:
    actions = {entry.call_id: entry.action for _, entry in session if entry.kind == "call"}
    for (start, before), (stop, entry) in pairwise(session):
        longest = _longest(entry, actions.get(entry.call_id))
        if before.kind != "interrupt" and stop - start <= longest:
            yield start, stop


def _longest(entry: Entry, action: Action | None) -> timedelta:
    """How long a gap before this entry can be, and still be work."""
    from_the_user = entry.kind in ("prompt", "aside", "rejection") and not entry.mid_turn
    if from_the_user or (entry.kind == "result" and action in ("ask", "enter-plan", "offer-plan")):
        return timedelta()
    if entry.kind == "result" and action in ("edit", "read"):
        return _LONGEST_INSTANT
    if entry.kind == "result" and action == "delegate":
        return _LONGEST_DELEGATION
    return _LONGEST_STEP


def merged(spans: Iterable[Span]) -> list[Span]:
    """Two sessions at work in the same minute make one minute."""
    result: list[Span] = []
    for start, stop in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(stop, result[-1][1]))
        else:
            result.append((start, stop))
    return result


def net_seconds(spans: list[Span], start: datetime, stop: datetime) -> float:
    """`spans` are merged."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    last = bisect_left(spans, stop, key=lambda span: span[0])
    overlaps = (min(stop, end) - max(start, begin) for begin, end in spans[first:last])
    return sum((part for part in overlaps if part > timedelta()), timedelta()).total_seconds()


def time_log(marks: list[Mark], end: datetime, spans: list[Span]) -> list[Stint]:
    stops = [*(mark.at for mark in marks[1:]), max(end, marks[-1].at)]
    return [
        Stint(
            start=mark.at,
            stop=stop,
            net_seconds=net_seconds(spans, mark.at, stop),
            phase=mark.phase,
            comment=mark.comment,
        )
        for mark, stop in zip(marks, stops, strict=True)
    ]
