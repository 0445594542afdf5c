"""reflectd's lines in Codex's .env."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from reflectd.hosts import portable
from reflectd.hosts.items import Block
from reflectd.store import old_installs
from reflectd.system import files

_HEADING = "# reflectd: Ctrl-G opens its menu."
_OURS = re.compile(
    rf"(?m)^\ufeff?{re.escape(_HEADING)}\r?\n"
    r'|^VISUAL=".*reflectd\'? menu"(?:\r?\n|\Z)'
)
_VISUAL = re.compile(r"(?m)^[ \t]*(?:export +)?VISUAL *= *(.*)")


def item(folder: Path) -> Block:
    path = folder / ".env"
    menu = _escaped(portable.visual(their_visual(folder)))
    return Block(
        path,
        f'{_HEADING}\nVISUAL="{menu}"\n',
        ours=_OURS,
        rival=_VISUAL,
        says=portable.WHAT_VISUAL_DOES,
        complaint=f"VISUAL in {path} is not the one that opens the menu",
        check="editor",
        upgraded=old_installs.codex_env,
    )


def their_visual(folder: Path) -> str:
    theirs = _OURS.sub("", old_installs.codex_env(files.read_exact(folder / ".env")))
    for value in reversed(_VISUAL.findall(files.plain(theirs))):
        with suppress(ValueError):
            return " ".join(shlex.split(value, comments=True))
    return ""


def _escaped(text: str) -> str:
    return re.sub(r'([\\"$])', r"\\\1", text)
