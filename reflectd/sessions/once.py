"""Lines that the user is to hear once, and not at every hook."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reflectd.store import records
from reflectd.system import files, paths
from reflectd.text import display

_heard: dict[str, set[str]] = {}
"""By session. Those for all sessions are under "" too, in case the disk is full."""


class News(NamedTuple):
    line: str
    key: str = ""
    session: str = ""
    mark: Path | None = None
    """In place of a key: a file that is there until the line has been heard."""


def in_session(session: str, line: str) -> News | None:
    """None if this session has heard it."""
    return None if line in _heard.get(session, ()) else News(display.line(line), line, session)


def ever(line: str, about: str = "") -> News | None:
    """None if any session has heard it. Only a digest is stored, for it may name a folder."""
    key = records.digest(ascii((about, line)))[:16]
    if key in _heard.get("", ()) or (paths.data() / "told" / key).exists():
        return None
    return News(display.line(line), key)


def heard(news: News) -> None:
    if news.mark:
        with suppress(OSError):
            news.mark.unlink()
        return
    _heard.setdefault(news.session, set()).add(news.key)
    if not news.session:
        with suppress(OSError):
            files.write(paths.data() / "told" / news.key, "")


def forget(session: str) -> None:
    """Its trouble is over, so the next is news again."""
    _heard.pop(session, None)
