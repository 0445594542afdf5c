"""reflectd's lines in Codex's .env. They come last, where they win over the user's own."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from reflectd.hosts.codex import home
from reflectd.system import files

_HEADING = "# reflectd: Ctrl-G opens its menu."
_ANY_HEADING = re.compile(
    r"# reflectd: Ctrl-G opens its menu(?:, and no project's program can take its name)?\."
)
# Release 2 wrote this line, and the longer heading.
_PATH = re.compile(r'(?m)^PATH=".*/skills/reflectd/bin:\$\{PATH\}"(?:\r?\n|\Z)')
_OURS = re.compile(
    rf"(?m)^\ufeff?{re.escape(_HEADING)}\r?\n"
    r'|^VISUAL=".*/skills/reflectd/bin/reflectd\'? menu"(?:\r?\n|\Z)'
)
_VISUAL = re.compile(r"(?m)^[ \t]*(?:export +)?VISUAL *= *(.*)")


def path(folder: Path) -> Path:
    return folder / ".env"


def is_in_place(text: str, folder: Path) -> bool:
    _, ours, after = files.plain(refreshed(text)).rpartition(_lines(folder))
    return bool(ours) and not _VISUAL.search(after)


def with_ours(text: str, folder: Path) -> str:
    if is_in_place(text, folder):
        return refreshed(text)
    theirs = without_ours(text)
    return theirs + "\n" * lacks_line_end(theirs) + _lines(folder)


def without_ours(text: str) -> str:
    return _OURS.sub("", refreshed(text))


def refreshed(text: str) -> str:
    """Our lines stay where they are, for the user may have overruled them further down."""
    return _ANY_HEADING.sub(_HEADING, _PATH.sub("", text))


def lacks_line_end(text: str) -> bool:
    return text[-1:] not in "\n"


def their_visual(text: str) -> str | None:
    for value in reversed(_VISUAL.findall(files.plain(without_ours(text)))):
        with suppress(ValueError):
            return " ".join(shlex.split(value, comments=True))
    return None


def _lines(folder: Path) -> str:
    launcher = _escaped(shlex.quote(str(home.launcher(folder))))
    return f'{_HEADING}\nVISUAL="{launcher} menu"\n'


def _escaped(text: str) -> str:
    return re.sub(r'([\\"$])', r"\\\1", text)
