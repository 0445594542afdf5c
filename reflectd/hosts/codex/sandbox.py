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
from reflectd.hosts.items import OwnFile
from reflectd.hosts.skills import ALLOWED_COMMANDS

_HEADING = "# Written by `reflectd install`, and removed by `reflectd uninstall`."
_GRANT = re.compile(r'(?m)^prefix_rule\(pattern=\[.*, "(\w+)", "(\w+)"\], decision="allow"\)')


def path(folder: Path) -> Path:
    return folder / "rules" / "reflectd.rules"


def item(folder: Path) -> OwnFile:
    """`doctor` reads the rules one by one, for the user may have added to the file."""
    return OwnFile(
        path(folder),
        mark=_HEADING,
        text=_text(folder, ALLOWED_COMMANDS),
        says="allow rules",
        details=_described(missing(folder)),
        after_upgrade=_text(folder, allowed(folder)) if is_outdated(folder) else None,
    )


def _text(folder: Path, commands: Iterable[str]) -> str:
    lines = [_HEADING, *(_rule(folder, command) for command in commands)]
    return "\n".join(lines) + "\n"


def _described(commands: list[str]) -> list[str]:
    if not commands:
        return []
    lines = ["They let the agent plant seeds unasked, by running these outside the sandbox:"]
    for start in range(0, len(commands), 5):
        lines.append(f"  {', '.join(commands[start : start + 5])}")
    return lines


def is_outdated(folder: Path) -> bool:
    """Whether our rules let those commands out under another name than this folder's launcher."""
    text = text_of(path(folder))
    if _HEADING not in text:
        return False
    return any(_rule(folder, command) not in text for command in allowed(folder))


def missing(folder: Path) -> list[str]:
    granted = allowed(folder)
    return [command for command in ALLOWED_COMMANDS if command not in granted]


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
