"""A past session's calls and turns' ends, each with the verdict that it would have had."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import acts, judge, marks
from reflectd.checks.acts import Acts, Change, Ran
from reflectd.checks.book import Book
from reflectd.checks.budget import TooHard
from reflectd.checks.judge import Verdict
from reflectd.checks.past.scene import Past
from reflectd.checks.past.turns import Turns
from reflectd.checks.roots import Roots
from reflectd.conversation.entries import Entry
from reflectd.hosts import transcripts
from reflectd.hosts.host import Extra

_MOST_WAITING = 100
_WORKTREE = re.compile(r".*/\.?worktrees/[^/]+")
_NO_RESULT = Entry("result")
_NO_SAY = Verdict()
_OF_TURNS = ("prompt", "interrupt", "held", "compaction", "running", "ended")


class Judged(NamedTuple):
    call: Entry
    """For a turn's end, its last edit."""
    verdict: Verdict | None
    """None if it could not be judged."""
    is_end: bool = False
    is_late: bool = False
    """Its hits showed only in what the host recorded afterwards."""
    is_busy: bool = False
    """The turn ended beside a command in the background."""


def size(path: Path) -> int:
    return sum(each.stat().st_size for each in transcripts.files_of(path))


def verdicts(
    book: Book, path: Path, tops: list[Path], progress: Callable[[int], object]
) -> Iterator[Judged]:
    """`progress` takes the bytes that have been read."""
    entries = transcripts.with_subagents(path, progress, _extras(book))
    started_in = transcripts.host_of(path).transcripts.started_in(path)
    tops = [*tops, *_own_top(started_in, tops)]
    past = Past(book, Roots(tops))
    turns = Turns(book, past)
    cwd = ""
    for number, (entry, result) in enumerate(_with_results(entries, bool(book.on_tools))):
        if entry.kind == "compaction":
            past.reminded.clear()
        elif entry.kind in ("running", "ended"):
            past.follow_background(entry)
        elif entry.kind != "call":
            if ended := turns.follow(entry, number):
                yield Judged(*ended, is_end=True, is_busy=bool(past.background))
        else:
            if entry.cwd != cwd and (top := _removed_worktree(entry.cwd, tops)):
                tops = [*tops, top]
                past.roots = Roots(tops)
            cwd = entry.cwd
            past.turn_to(entry, result)
            try:
                yield _judged(book, past, turns, entry, result, number)
            except TooHard:
                yield Judged(entry, None)
    if ended := turns.end():
        yield Judged(*ended, is_end=True, is_busy=bool(past.background))


def _extras(book: Book) -> list[Extra]:
    extras: list[Extra] = ["tools"] if book.on_tools else []
    if book.at_end or any(check.definition.branch for check in book.checks.values()):
        extras.append("turns")
    return extras


def _judged(
    book: Book, past: Past, turns: Turns, call: Entry, result: Entry, number: int
) -> Judged:
    named = acts.named(book, call, past.roots)
    if named is acts.NONE and not result.edits and call.action in ("shell", "edit"):
        return Judged(call, _NO_SAY)
    recorded = acts.recorded(book, call, result, past.roots)
    verdict = judge.on_call(book, call, _with_recorded_text(named, recorded), past)
    past.note_verdict(verdict)
    late = judge.on_record(book, recorded, past).hits if recorded and not verdict.hits else {}
    verdict.hits |= late
    if not (result.edits or marks.never_ran(result)):
        verdict.unseen.update(_blind_to(book, named))
    if result is _NO_RESULT and any(mark.kind == "paid" for mark in verdict.marks):
        verdict.unseen.update(book.checks)
    # A call that a check would have stopped did run, unless the check was on at the time.
    counted = [*marks.done(book, call, result, named), *recorded]
    if marks.has_passed(result) and not recorded:
        left = verdict.marks
    else:
        left = marks.left_by(book, counted, result, past.ignored)
    past.note_acts(counted, left, number)
    if book.at_end:
        edited = {mark.order for mark in left if mark.kind == "edited"}
        for act in counted:
            if isinstance(act, Change) and act.order in edited:
                turns.note_edit(call, act.file)
    return Judged(call, verdict, is_late=bool(late))


def _with_recorded_text(named: Acts, recorded: list[Change]) -> Acts:
    """What a file held before a heredoc took its place is known only from the record."""
    seen = {change.file: change.edits for change in recorded}

    def mended(act: Ran | Change) -> Ran | Change:
        if isinstance(act, Change) and act.edits and act.edits[0].whole and act.file in seen:
            return act._replace(edits=seen[act.file])
        return act

    return named._replace(in_order=list(map(mended, named.in_order))) if seen else named


def _blind_to(book: Book, named: Acts) -> Iterator[str]:
    """The checks that a call with no record of its changes may have got past."""
    if not (named.is_partial or named.may_run_an_editor):
        return
    for name, check in book.checks.items():
        if check.definition.watches_edits or (check.definition.is_on_files and named.is_partial):
            yield name


def _with_results(entries: Iterator[Entry], has_tools: bool) -> Iterator[tuple[Entry, Entry]]:
    """The calls in the order in which they were made, and the bounds of turns between them."""
    waiting: deque[Entry] = deque()
    results: dict[str, Entry | None] = {}
    for entry in entries:
        if entry.action in ("shell", "edit"):
            waiting.append(entry)
            results[entry.call_id] = None
        elif entry.kind in ("result", "rejection") and entry.call_id in results:
            results[entry.call_id] = entry
        elif (entry.kind in _OF_TURNS and not entry.mid_turn) or (has_tools and entry.action):
            waiting.append(entry)
        while waiting:
            is_open = results.get(waiting[0].call_id, _NO_RESULT) is None
            if is_open and len(waiting) <= _MOST_WAITING:
                break
            first = waiting.popleft()
            yield first, results.pop(first.call_id, None) or _NO_RESULT
    for entry in waiting:
        yield entry, results.get(entry.call_id) or _NO_RESULT


def _own_top(started_in: str, tops: list[Path]) -> list[Path]:
    """The session's own folder, unless that is part of a checkout that is known or still there."""
    if not os.path.isabs(started_in) or "\0" in started_in:
        return []
    folder = Path(started_in)
    around = (folder, *folder.parents)
    if not os.path.isdir(folder):
        went_with_a_top = any(top in around and not os.path.isdir(top) for top in tops)
        return [] if went_with_a_top else [folder]
    if any(folder.resolve().is_relative_to(top) for top in tops):
        return []
    for each in around:
        if os.path.exists(each / ".git") or os.path.exists(each / ".jj"):
            return [each]
    return [folder]


def _removed_worktree(cwd: str, tops: list[Path]) -> Path | None:
    """A session or a subagent may have moved into one, and there is no trace of it but its name."""
    found = _WORKTREE.match(cwd)
    if not found:
        return None
    top = Path(found[0])
    if top in tops or not any(top.is_relative_to(each) for each in tops):
        return None
    return None if os.path.isdir(top) else top
