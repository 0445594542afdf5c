"""Where Codex keeps its transcripts: in a folder for each day, whatever the project."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from reflectd.conversation.reader import Row
from reflectd.hosts.codex import home
from reflectd.hosts.codex.rows import Parser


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
    for path in (home.folder() / "sessions").glob("*/*/*/rollout-*.jsonl"):
        thread = _thread(path)
        is_wanted = thread.is_a_persons or (scripted and thread.id == thread.session)
        if is_wanted and Path(thread.cwd).is_relative_to(folder):
            yield path


def subagents_of(path: Path) -> list[Path]:
    own = _thread(path)
    until_it_goes_on = takewhile(lambda later: _thread(later).id != own.id, _begun_during(path))
    return [later for later in until_it_goes_on if _thread(later).session == own.id]


def copied_bytes(path: Path) -> int:
    """A fork names its original, and holds none of its rows."""
    return 0


def _begun_during(path: Path) -> list[Path]:
    last = f"{date.fromtimestamp(path.stat().st_mtime) + timedelta(days=1):%Y/%m/%d}"
    days = home.days(home.folder_of(str(path)), "/".join(path.parts[-4:-1]), last)
    return sorted(each for day in days for each in day.glob("rollout-*.jsonl") if each > path)


def _undone_from(opening: Row) -> int | None:
    """Where the user went back to. Only the session's later files say so."""
    files = home.transcripts_of(home.folder(), opening["id"])
    later = (each for each in map(home.opening, files) if each["timestamp"] > opening["timestamp"])
    return min((each["history_base"]["end_ordinal_exclusive"] for each in later), default=None)


def _thread(path: Path) -> _Thread:
    try:
        return _remembered(path)
    except LookupError:  # its first row is not written yet, and that must not be remembered
        return _Thread("", "", "", False)


@lru_cache(maxsize=2048)
def _remembered(path: Path) -> _Thread:
    opening = home.opening(path)
    thread, session = str(opening["id"]), str(opening.get("session_id") or opening["id"])
    return _Thread(thread, session, str(opening["cwd"]), home.is_a_persons(opening))
