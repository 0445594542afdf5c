"""Trying a check on past sessions, with the judge that would enforce it."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import past_calls, switch_plan
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.checks.judge import Hit, Judge
from reflectd.checks.past_calls import Judged
from reflectd.hosts import transcripts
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
    sessions: int = 0
    calls: int = 0
    """The shell calls and edits that were judged."""
    covered: int = 0
    """Those that the check had a say in: for a check on commits, the commits."""
    stopped: int = 0
    sessions_stopped: int = 0
    unjudged: int = 0
    hits: list[Example] = field(default_factory=list)
    """The latest first."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    """The files that count for nothing, each with the cause."""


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
    return run(definition, paths, context.project.folders(), progress, most_hits)


def run(
    check: Definition,
    paths: list[Path],
    tops: Iterable[Path],
    progress: Progress | None = None,
    most_hits: int | None = EXAMPLES,
) -> Backtest:
    """`tops` are the folders that are, or have been, the top of one of the project's worktrees."""
    judge = Judge({_NAME: check})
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

        calls = past_calls.verdicts(judge, path, tops, report)
        _count_session(result, path, _not_copied(calls, families), most_hits)
        report(size)
        done += size
    result.hits = _latest(result.hits)[:most_hits]
    return result


def _not_copied(calls: Iterator[Judged], families: _Families) -> Iterator[Judged]:
    """A fork opens with a copy of its parent's calls, and each is to count once."""
    family = None
    copied: set[int] = set()
    for call, verdict in calls:
        key = hash((call.call_id, call.at, call.text, call.path))
        if family is None:
            family = families.setdefault(key, array("q"))
            copied = set(family)
        if call.at and key in copied:
            continue
        family.append(key)
        yield call, verdict


def _count_session(
    result: Backtest, path: Path, calls: Iterator[Judged], most_hits: int | None
) -> None:
    stopped_before = result.stopped
    for call, verdict in calls:
        if verdict is None:
            result.unjudged += 1
            continue
        result.calls += 1
        if verdict.covered:
            result.covered += 1
        if hit := verdict.hits.get(_NAME):
            result.stopped += 1
            hit = hit._replace(subject=hit.subject[:1000])
            result.hits.append(Example(call.at, path, call.call_id, hit))
            if most_hits and len(result.hits) > 100 * most_hits:
                result.hits = _latest(result.hits)[:most_hits]
    result.sessions += 1
    if result.stopped > stopped_before:
        result.sessions_stopped += 1


def _latest(hits: list[Example]) -> list[Example]:
    return sorted(hits, key=lambda example: example.at or _NEVER)[::-1]
