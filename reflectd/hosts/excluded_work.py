"""The turns that a session spent on a folder which reflectd is kept out of.

A session may begin above such a folder, and then enter it or only name its files. A turn that does
is withheld whole. So are the turns that follow, until the work is seen to have moved elsewhere.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path

from reflectd.config import exclusions, opting_out
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Reader
from reflectd.hosts import transcripts

_LEAD_IN_BYTES = 2**20
OWN_COMMAND = re.compile(r"reflectd'? (?:seed|rule|check|task) ")
_WORD = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|((?:\\.|[^\s'"`;&|()<>=@,])+)""")


def withheld(reader: Reader) -> Iterator[Entry]:
    """What `reader` yields, but that the withheld turns keep only their times."""
    for entry, is_inside in _judged(reader):
        yield _blank(entry) if is_inside else entry


def is_in(path: Path) -> bool:
    return any(is_inside for _, is_inside in _judged(transcripts.reader(path)))


def is_under_way(path: Path) -> bool:
    """Whether the session's latest turn is withheld."""
    judged = list(_judged(transcripts.tail(path, _LEAD_IN_BYTES)))
    return bool(judged) and judged[-1][1]


def _blank(entry: Entry) -> Entry:
    return entry._replace(text="", path="", edits=(), before=None, cwd="", failed=False)


def _judged(reader: Reader) -> Iterator[tuple[Entry, bool]]:
    trail = _Trail(transcripts.host_of(reader.path).transcripts.started_in(reader.path))
    for entry in _lead_in(reader):
        trail.follow(entry)
    delegated = _subagents_visits(reader.path, trail)
    for turn in _turns(reader):
        was_inside = trail.is_inside
        visits = [trail.follow(entry) for entry in turn]
        has_left = False in visits
        is_inside = any(visits) or (was_inside and not has_left)
        if _any_during(turn, delegated):
            is_inside = True
            trail.is_inside = True
        yield from ((entry, is_inside) for entry in turn)


def _lead_in(reader: Reader) -> Iterator[Entry]:
    earlier = transcripts.reader(reader.path, max(0, reader.offset - _LEAD_IN_BYTES))
    for entry in earlier:
        if earlier.offset > reader.offset:
            return
        yield entry


def _turns(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    turn: list[Entry] = []
    for entry in entries:
        if entry.kind == "prompt" and not entry.mid_turn and turn:
            yield turn
            turn = []
        turn.append(entry)
    yield turn


class _Trail:
    """Where the work was last seen to be."""

    def __init__(self, began: str) -> None:
        self.is_inside = False
        self._cwd = began
        self.excluded = exclusions.Folders(opting_out.named_folders().exclude)
        self._is_kept_out = cache(lambda folder: bool(opting_out.why_not_entered(folder, began)))

    def follow(self, entry: Entry) -> bool | None:
        """Whether the entry is work inside, or None if it shows nothing either way."""
        # A call may name a folder of its own, and that does not move the session.
        has_moved = entry.kind != "call" and entry.cwd not in ("", self._cwd)
        if has_moved:
            self._cwd = entry.cwd
        if self.touches(entry):
            self.is_inside = True
        elif has_moved or entry.path or (self.is_inside and self._names_other_work(entry)):
            self.is_inside = False
        else:
            return None
        return self.is_inside

    def _names_other_work(self, entry: Entry) -> bool:
        """`git status` shows nothing, and reflectd's own command may be saving that very work."""
        if entry.action != "shell" or OWN_COMMAND.search(entry.text):
            return False
        cwd = entry.cwd or self._cwd
        arguments = islice(_paths_in(entry, cwd), 1, None)
        named = (path for path in arguments if path.startswith(f"{cwd}/"))
        return any(os.path.exists(path) and not self._is_kept_out(path) for path in named)

    def touches(self, entry: Entry) -> bool:
        cwd = entry.cwd or self._cwd
        files = filter(None, (entry.path, *(edit.path for edit in entry.edits)))
        folders = [entry.cwd, *(os.path.dirname(os.path.join(cwd, file)) for file in files)]
        if any(map(self._is_kept_out, filter(None, folders))):
            return True
        may_name_it = entry.kind in ("call", "prompt") and self.excluded.may_be_named_in(entry.text)
        return may_name_it and any(map(self.excluded.entry_for, _paths_in(entry, cwd)))


def _paths_in(entry: Entry, cwd: str) -> Iterator[str]:
    """To a shell any word may be a path. In the user's own words it takes a slash."""
    for match in _WORD.finditer(entry.text):
        quoted = match[1] or match[2] or ""
        for word in filter(None, (match[3], quoted, *quoted.split())):
            if entry.action == "shell" or "/" in word:
                path = exclusions.expanded(word.replace("\\", "").replace("\0", ""))
                yield os.path.normpath(os.path.join(cwd, path))


def _subagents_visits(path: Path, trail: _Trail) -> list[datetime]:
    if not trail.excluded:
        return []
    kept = transcripts.host_of(path).transcripts
    moments = []
    for file in transcripts.files_of(path)[1:]:
        if trail.excluded.may_be_named_in(file.read_text("utf-8", "replace")):
            calls = Reader(file, kept.parser(subagents=True))
            moments += [entry.at for entry in calls if entry.at and trail.touches(entry)]
    return sorted(moments)


def _any_during(turn: list[Entry], moments: list[datetime]) -> bool:
    times = [entry.at for entry in turn if entry.at]
    if not times:
        return False
    first = bisect_left(moments, min(times))
    return first < len(moments) and moments[first] <= max(times)
