"""Trying a check on past sessions, with the judge that would enforce it."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import enforced, hooking, switch_plan
from reflectd.checks.book import Book
from reflectd.checks.catalog import Check
from reflectd.checks.judge import Hit
from reflectd.checks.past import calls as past_calls
from reflectd.checks.past.calls import Judged
from reflectd.hosts import Host, transcripts
from reflectd.sessions.context import Context
from reflectd.text import display
from reflectd.text.redact import redact

Progress = Callable[[int, int], object]
"""Takes the bytes that are done, and all of them."""

_Families = dict[int, "array[int]"]
"""By the hash of a session's first call, those of all its forks' calls: eight bytes for each."""

EXAMPLES = 8
_NAME = "tried"
_NEVER = datetime.min.replace(tzinfo=UTC)


class Example(NamedTuple):
    at: datetime | None
    transcript: Path
    call_id: str
    hit: Hit

    @property
    def summary(self) -> str:
        subject = f"{self.hit.subject}: {self.hit.line}" if self.hit.line else self.hit.subject
        return display.line(redact(subject), 200)


@dataclass
class Backtest:
    since: datetime | None = None
    """When the first call was made."""
    sessions: int = 0
    calls: int = 0
    """The shell calls and edits that were judged, and for a check on tools all the others too."""
    turns: int = 0
    """For a check at a turn's end: those that made an edit and could have been held."""
    covered: int = 0
    """Those that the check had a say in: for a check on commits, the commits."""
    stopped: int = 0
    """How often it would have fired."""
    told_afterwards: int = 0
    """Of those, the bans that an inline script broke."""
    beside_background: int = 0
    """Of those, the turns that ended while a command may have been running there."""
    unseen: int = 0
    """The calls that did not show all that the check needs."""
    sessions_stopped: int = 0
    unjudged: int = 0
    hits: list[Example] = field(default_factory=list)
    """The latest first."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    """The files that count for nothing, each with the cause."""
    hosts: set[Host] = field(default_factory=set)
    """Those of the sessions, and those in which the check would hold."""


def for_check(
    context: Context,
    check: Check,
    named: Iterable[Path] = (),
    progress: Progress | None = None,
    most_hits: int | None = EXAMPLES,
) -> Backtest:
    """On the transcripts that are named, or else on all of the project's."""
    definition = switch_plan.sound(check)
    paths = list(dict.fromkeys(named))
    for path in paths:
        transcripts.require_readable(path)
    if not paths:
        paths = transcripts.of_project(context.project, scripted=True)
    # What the other checks' steps write makes nothing owed either.
    others = enforced.book(context.project) if definition.watches_edits else None
    everywhere = [_NAME] if check.scope == "user" else []
    book = Book({_NAME: definition}, everywhere, others.steps if others else ())
    result = run(book, paths, context.project.folders(), progress, most_hits)
    result.hosts.update(hooking.served(context.env))
    return result


def run(
    book: Book,
    paths: list[Path],
    tops: Iterable[Path],
    progress: Progress | None = None,
    most_hits: int | None = EXAMPLES,
) -> Backtest:
    """`book` has one check. `tops` are the tops that the project's worktrees have or had."""
    tops = list(tops)
    result = Backtest(unreadable=transcripts.unreadable(paths))
    sizes = {path: past_calls.size(path) for path in paths if path not in result.unreadable}
    total = sum(sizes.values())
    done = 0
    families: _Families = {}
    for path, size in sizes.items():

        def report(position: int, before: int = done) -> None:
            if progress:
                progress(min(before + position, total), total)

        calls = past_calls.verdicts(book, path, tops, report)
        _count_session(result, path, _not_copied(calls, families), most_hits)
        result.hosts.add(transcripts.host_of(path))
        report(size)
        done += size
    result.hits = _latest(result.hits)[:most_hits]
    return result


def _not_copied(calls: Iterator[Judged], families: _Families) -> Iterator[Judged]:
    """A fork opens with a copy of its parent's calls, and each is to count once."""
    family = None
    copied: set[int] = set()
    for judged in calls:
        call = judged.call
        key = hash((call.call_id, call.at, call.text, call.path, judged.is_end))
        if family is None:
            family = families.setdefault(key, array("q"))
            copied = set(family)
        if call.at and key in copied:
            continue
        family.append(key)
        yield judged


def _count_session(
    result: Backtest, path: Path, calls: Iterator[Judged], most_hits: int | None
) -> None:
    stopped_before = result.stopped
    for judged in calls:
        _count(result, judged)
        for hit in judged.verdict.hits.values() if judged.verdict else ():
            short = hit._replace(subject=hit.subject[:1000])
            result.hits.append(Example(judged.call.at, path, judged.call.call_id, short))
            if most_hits and len(result.hits) > 100 * most_hits:
                result.hits = _latest(result.hits)[:most_hits]
    result.sessions += 1
    if result.stopped > stopped_before:
        result.sessions_stopped += 1


def _count(result: Backtest, judged: Judged) -> None:
    call, verdict, is_end, is_late, is_busy = judged
    if call.at and (result.since is None or call.at < result.since):
        result.since = call.at
    if verdict is None:
        result.unjudged += 1
        return
    if is_end:
        result.turns += 1
    else:
        result.calls += 1
    if verdict.covered or verdict.hits:
        result.covered += 1
    if verdict.hits:
        result.stopped += 1
    elif verdict.unseen:
        result.unseen += 1
    if is_busy and verdict.hits:
        result.beside_background += 1
    if is_late:
        result.told_afterwards += 1


def _latest(hits: list[Example]) -> list[Example]:
    return sorted(hits, key=lambda example: example.at or _NEVER)[::-1]
