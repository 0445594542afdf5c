"""The allow rules that let the agent's reflectd commands out of Codex's sandbox.

A rule for the bare word would let out whatever the PATH finds, such as a project's own `reflectd`.
So a rule names the launcher. That comes second, after /bin/sh, because Codex matches no first word
that has to be quoted.
"""

import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from reflectd.hosts.codex import home
from reflectd.hosts.instructions import text_of
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files

_HEADING = "# Written by `reflectd install`, and removed by `reflectd uninstall`.\n"
_GRANT = re.compile(r'(?m)^prefix_rule\(pattern=\[.*, "(\w+)", "(\w+)"\], decision="allow"\)')


def path(folder: Path) -> Path:
    return folder / "rules" / "reflectd.rules"


def is_foreign(folder: Path) -> bool:
    text = text_of(path(folder))
    return bool(text.strip()) and _HEADING.strip() not in text


def is_outdated(folder: Path) -> bool:
    """Whether the rules let those commands out under another name than this folder's launcher."""
    if is_foreign(folder):
        return False
    text = text_of(path(folder))
    return any(_rule(folder, command) not in text for command in allowed(folder))


def write(folder: Path, commands: Iterable[str] = ALLOWED_COMMANDS) -> None:
    text = _HEADING + "".join(f"{_rule(folder, command)}\n" for command in commands)
    if text != text_of(path(folder)):  # the file's time tells which sessions have loaded it
        files.write(path(folder), text, 0o644)


def refresh(folder: Path) -> None:
    if is_outdated(folder):
        write(folder, allowed(folder))


def allowed(folder: Path) -> list[str]:
    granted = {" ".join(words) for words in _GRANT.findall(text_of(path(folder)))}
    return [command for command in ALLOWED_COMMANDS if command in granted]


def program(folder: Path) -> str:
    """What the agent has to type in place of `reflectd`."""
    return shlex.join(_program(folder))


def _program(folder: Path) -> list[str]:
    return ["/bin/sh", str(home.launcher(folder))]


def _rule(folder: Path, command: str) -> str:
    pattern = json.dumps([*_program(folder), *command.split()], ensure_ascii=False)
    return f'prefix_rule(pattern={pattern}, decision="allow")'
