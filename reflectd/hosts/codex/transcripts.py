"""Where Codex keeps its transcripts: by day or in its archive, whatever the project."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from reflectd.conversation.reader import Row
from reflectd.hosts.codex import home, thread_index
from reflectd.hosts.codex.rows import Parser
from reflectd.hosts.host import Gap
from reflectd.text.jsonread import lookup

GAPS: dict[Gap, str] = {
    "changes": "Codex does not show what a script changed. Only edits that name a file count.",
    "branch": "Codex records only a session's first branch. Its history lacks your own switches.",
    "tool": "Codex has tools of its own, and its history names only those of MCP servers.",
}


class _Thread(NamedTuple):
    id: str
    session: str
    """A subagent has its parent's."""
    cwd: str
    is_a_persons: bool


def is_first_row(row: Row) -> bool:
    return row.get("type") == "session_meta"


def parser(*, subagents: bool) -> Parser:
    return Parser(_undone_from, subagents=subagents)


def session_of(path: Path) -> str:
    return _thread(path).session or path.stem


def started_in(path: Path) -> str:
    return _thread(path).cwd


def of_session(session: str) -> Path | None:
    return next(reversed(home.transcripts_of(home.folder(), session)), None)


def under(folder: Path, *, scripted: bool = False) -> Iterator[Path]:
    for path in home.transcripts(home.folder()):
        thread = _thread(path)
        is_wanted = thread.is_a_persons or (scripted and thread.id == thread.session)
        if is_wanted and Path(thread.cwd).is_relative_to(folder):
            yield path


def subagents_of(path: Path) -> list[Path]:
    own = _thread(path)
    until_it_goes_on = takewhile(lambda later: _thread(later).id != own.id, _begun_during(path))
    return [later for later in until_it_goes_on if _thread(later).session == own.id]


def _begun_during(path: Path) -> list[Path]:
    last = f"{date.fromtimestamp(path.stat().st_mtime) + timedelta(days=1):%Y/%m/%d}"
    first = home.day_of(path)
    if not first:  # a copy under another name
        return []
    begun = home.transcripts(home.folder_of(str(path)), first, last)
    return [each for each in begun if each.name > path.name]


def _undone_from(opening: Row) -> int | None:
    """Where the user went back to. Only the session's later files say so."""
    ends = []
    for other in map(home.opening, home.transcripts_of(home.folder(), opening["id"])):
        if "history_base" in other and other["timestamp"] > opening["timestamp"]:
            ends.append(other["history_base"]["end_ordinal_exclusive"])
    return min(ends, default=None)


def _thread(path: Path) -> _Thread:
    with suppress(LookupError):  # its first row may yet be written, so that is not remembered
        return _remembered(path)
    listed = thread_index.opening(home.folder_of(str(path)), home.thread_of(path))
    return _described(listed) if listed else _Thread("", home.thread_of(path), "", False)


@lru_cache(maxsize=2048)
def _remembered(path: Path) -> _Thread:
    return _described(home.opening(path))


def _described(opening: Row) -> _Thread:
    parent = lookup(opening, ["source", "subagent", "thread_spawn", "parent_thread_id"])
    session = opening.get("session_id") or parent or opening["id"]
    return _Thread(
        str(opening["id"]), str(session), str(opening["cwd"]), home.is_a_persons(opening)
    )
