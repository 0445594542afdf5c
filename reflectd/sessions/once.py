"""Lines that the user is to hear once, and not at every hook."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reflectd.sessions.hook_call import NOTHING, Part
from reflectd.store import records
from reflectd.system import files, paths
from reflectd.text import display

_heard_in: dict[str, set[str]] = {}
"""By session."""
_heard_ever: set[str] = set()
"""In case the disk is full."""


def in_session(session: str, line: str) -> Part:
    if line in _heard_in.get(session, ()):
        return NOTHING

    def note() -> None:
        _heard_in.setdefault(session, set()).add(line)

    return Part(to_user=[display.line(line)], when_heard=note)


def ever(lines: Iterable[str], about: str = "") -> Part:
    """Those that no session has heard. Only a digest is stored, for a line may name a folder."""
    by_key = {records.digest(ascii((about, line)))[:16]: line for line in lines}
    new = [key for key in by_key if key not in _heard_ever and not _mark(key).exists()]

    def note() -> None:
        _heard_ever.update(new)
        for key in new:
            with suppress(OSError):
                files.write(_mark(key), "")

    return Part(to_user=[display.line(by_key[key]) for key in new], when_heard=note)


def forget(session: str) -> None:
    """Its trouble is over, so the next is news again."""
    _heard_in.pop(session, None)


def _mark(key: str) -> Path:
    return paths.data() / "told" / key
