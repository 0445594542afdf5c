"""The allow rules that let the agent's `reflectd` commands out of Codex's sandbox.

Codex matches a bare name whatever the PATH makes of it, so a project's own `reflectd` could pass
for ours. The name is therefore allowed only while the agent's shell is seen to find ours first.
Otherwise only the launcher's full path is.
"""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from reflectd.hosts.codex import home
from reflectd.hosts.instructions import text_of
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files

Found = Literal["ours", "nothing", "a project's folder", "a project's program"]
_NAME = "reflectd"
_HEADING = "# Written by `reflectd install`, and removed by `reflectd uninstall`.\n"
# Codex sources these too, which a login shell alone does not.
_START_UP = {"bash": "$HOME/.bashrc", "zsh": "${ZDOTDIR:-$HOME}/.zshrc"}
_EXPORTED_PATH = re.compile(r"(?m)^(?:declare|export|typeset) (?:-\w+ )*PATH(?:=| path=\()(.*)")


def path(folder: Path) -> Path:
    return folder / "rules" / "reflectd.rules"


def is_foreign(folder: Path) -> bool:
    text = text_of(path(folder))
    return bool(text.strip()) and _HEADING.strip() not in text


def write(folder: Path, *, by_name: bool, commands: Iterable[str] = ALLOWED_COMMANDS) -> None:
    launcher = str(home.launcher(folder))
    programs = [_NAME, launcher] if by_name else [launcher]
    lines = [
        f"PROGRAMS = {json.dumps(programs, ensure_ascii=False)}",
        f'host_executable(name="{_NAME}", paths=PROGRAMS[-1:])',
        *map(_rule, commands),
    ]
    files.write(path(folder), _HEADING + "\n".join(lines) + "\n", 0o644)


def allowed(folder: Path) -> list[str]:
    """Codex matches no program whose path has to be quoted."""
    text, word = text_of(path(folder)), program(folder)
    can_match = shlex.quote(word) == word
    return [command for command in ALLOWED_COMMANDS if can_match and _rule(command) in text]


def program(folder: Path) -> str:
    """What the agent has to type."""
    first = re.search(r'(?m)^PROGRAMS = \[("(?:[^"\\]|\\["\\])*")', text_of(path(folder)))
    return str(json.loads(first[1])) if first else _NAME


def found_by_login_shell(folder: Path) -> Found:
    """As Codex will start it, from here."""
    given = os.environ.get("PATH", os.defpath)
    if not all(map(os.path.isabs, given.split(os.pathsep))):
        return "a project's folder"  # the user's start-up files put it there, and will again
    env = os.environ | {"PATH": f"{home.launcher(folder).parent}{os.pathsep}{given}"}
    own = os.environ.get("SHELL") or "/bin/sh"
    start_up = _START_UP.get(Path(own).name, "$ENV")
    shell = [own, "-lc", f'[ -r "{start_up}" ] && . "{start_up}"; echo; printenv PATH']
    try:
        said = subprocess.run(
            shell, env=env, input=b"", capture_output=True, timeout=10, start_new_session=True
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return "nothing"
    searched = os.fsdecode(said).rstrip().rpartition("\n")[2]
    return _found(searched.split(os.pathsep), folder, Path.cwd()) if searched else "nothing"


def withdraw_name_if_wrong(folder: Path, session: str, cwd: Path) -> Found:
    """Codex saves each session's shell variables before its first hook."""
    snapshots = (folder / "shell_snapshots").glob(f"{session}.*")
    exports = [line for each in snapshots for line in _EXPORTED_PATH.findall(text_of(each))]
    if not exports or not path(folder).exists() or program(folder) != _NAME:
        return "ours"
    words = shlex.split(exports[-1].removesuffix(")"))
    if (found := _found(os.pathsep.join(words).split(os.pathsep), folder, cwd)) != "ours":
        write(folder, by_name=False, commands=allowed(folder))
    return found


def _found(searched: list[str], folder: Path, cwd: Path) -> Found:
    """A project's folder counts even with no `reflectd` in it, for the agent can write one."""
    below_home = [each for each in (cwd, *cwd.parents) if not Path.home().is_relative_to(each)]
    roots = [each for each in below_home if (each / ".git").exists()] or below_home[:1]
    is_open = False
    for place in map(Path, searched):
        is_ours = place == home.launcher(folder).parent
        is_inside = not place.is_absolute() or any(map(place.resolve().is_relative_to, roots))
        has_one = os.access(cwd / place / _NAME, os.X_OK)
        if is_inside and not is_ours:
            if has_one:
                return "a project's program"
            is_open = True
        elif is_ours or has_one:
            return "a project's folder" if is_open else "ours"
    return "a project's folder" if is_open else "nothing"


def _rule(command: str) -> str:
    words = ", ".join(map(json.dumps, command.split()))
    return f'prefix_rule(pattern=[PROGRAMS, {words}], decision="allow")'
