"""A past session's calls, each with the verdict that it would have had."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from reflectd.checks.budget import TooHard
from reflectd.checks.debts import Debts
from reflectd.checks.judge import Judge, Verdict
from reflectd.checks.roots import Roots
from reflectd.conversation.entries import Entry
from reflectd.hosts import transcripts

Judged = tuple[Entry, Verdict | None]
"""A call and its verdict, or None if it could not be judged."""

_MOST_WAITING = 100
_WORKTREE = re.compile(r".*/\.?worktrees/[^/]+")
_NO_RESULT = Entry("result")


def size(path: Path) -> int:
    return sum(each.stat().st_size for each in transcripts.files_of(path))


def verdicts(
    judge: Judge, path: Path, tops: list[Path], progress: Callable[[int], object]
) -> Iterator[Judged]:
    """`progress` takes the bytes that have been read."""
    entries = transcripts.with_subagents(path, progress)
    started_in = transcripts.host_of(path).transcripts.started_in(path)
    tops = [*tops, *_own_top(started_in, tops)]
    roots = Roots(tops)
    debts = Debts()
    cwd = ""
    for number, (call, result) in enumerate(_with_results(entries)):
        if call.cwd != cwd:
            cwd = call.cwd
            if top := _removed_worktree(cwd, tops):
                tops = [*tops, top]
                roots = Roots(tops)
        try:
            found = judge.verdict(call, roots, debts.is_owed, partial(_before, call, result))
        except TooHard:
            yield call, None
            continue
        # A call that a check would have stopped did run, unless the check was on at the time.
        tried = found.refused if found.hits and result.blocked else found.tried
        succeeded = result.kind == "result" and not result.failed
        debts.note((0, number), tried, found.edited if succeeded else ())
        yield call, found


def _before(call: Entry, result: Entry, _: str) -> str | None:
    """A write fails mostly because the file is there unread, so it is not taken for a new one."""
    is_unknown = result.failed and not result.blocked and call.edits[0].whole
    return call.edits[0].new if is_unknown else result.before


def _with_results(entries: Iterator[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """The shell calls and the edits, in the order in which they were made."""
    waiting: deque[Entry] = deque()
    results: dict[str, Entry | None] = {}
    for entry in entries:
        if entry.action in ("shell", "edit"):
            waiting.append(entry)
            results[entry.call_id] = None
        elif entry.kind in ("result", "rejection") and entry.call_id in results:
            results[entry.call_id] = entry
        while waiting and (results.get(waiting[0].call_id) or len(waiting) > _MOST_WAITING):
            call = waiting.popleft()
            yield call, results.pop(call.call_id, None) or _NO_RESULT
    for call in waiting:
        yield call, results.get(call.call_id) or _NO_RESULT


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
        if os.path.exists(each / ".git"):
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
