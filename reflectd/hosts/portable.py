"""The shell lines through which a host's files reach reflectd.

Those files travel: in a repository of dotfiles, or mounted in a container. So they name no path of
this machine. Each looks for a program in the data folder, and does without it where there is none.
"""

import json
import os
import re
import shlex
from contextlib import suppress

# As `hook.data_folder` finds it.
_DATA = "case $XDG_DATA_HOME in /*) d=$XDG_DATA_HOME;; *) d=~/.local/share;; esac"
_LAUNCHER = '"$d/reflectd/launcher"'
# The program's first line names it. This takes no process, as the hook's time is short.
_HAS_ITS_PYTHON = '[ -x "$h" ] && read -r p <"$h" && p=${p#??} && [ -x "${p% -IS}" ]'
# A client adds the flag by itself, which it cannot do for an editor behind a shell.
_NEED_WAIT = ("code", "code-insiders", "codium", "cursor", "windsurf", "zed", "subl", "mate")
_ANY_EDITOR = (
    f'case ${{EDITOR##*/}} in {"|".join(_NEED_WAIT)}) set -- --wait "$@";; esac; '
    "exec ${EDITOR:-vi}"
)
_CARRIED = re.compile(r'; shift; exec (.*) "\$@"\Z')
_ABSENT = "reflectd is not installed here, so its checks and private rules are off"
_NEW_SESSION = '"source": ?"(startup|resume)"'

WHAT_VISUAL_DOES = "VISUAL makes Ctrl-G open the menu, with your own editor as its first row."


def hook(host: str, *, tells: bool = False) -> str:
    """With `tells`, a session that starts without reflectd gets one line."""
    otherwise = "true"
    if tells:
        line = shlex.quote(json.dumps({"systemMessage": _ABSENT}))
        otherwise = f"! grep -Eq {shlex.quote(_NEW_SESSION)} || echo {line}"
    return f'{_DATA}; h=$d/reflectd/hook-{host}; {_HAS_ITS_PYTHON} && exec "$h"; {otherwise}'


def hook_program(host: str) -> str:
    return _program(hook(host, tells=True))


def reflectd_program() -> str:
    """For the PATH of an agent's shell."""
    return _program(
        _DATA,
        f'[ -x {_LAUNCHER} ] && exec {_LAUNCHER} "$@"',
        "echo 'reflectd is not installed here' >&2",
        "exit 1",
    )


def _program(*lines: str) -> str:
    return "\n".join(["#!/bin/sh", "# Written by `reflectd install`.", *lines, ""])


def visual(replaced: str) -> str:
    """It carries the VISUAL that it `replaced`, which another machine has no other way to know."""
    otherwise = _ANY_EDITOR
    with suppress(ValueError):
        words = shlex.split(replaced)
        if len(words) == 1 and os.path.basename(words[0]) in _NEED_WAIT:
            words.append("--wait")
        if words:
            otherwise = f"exec {shlex.join(words)}"
    script = f'{_DATA}; [ -x {_LAUNCHER} ] && exec {_LAUNCHER} "$@"; shift; {otherwise} "$@"'
    return shlex.join(["/bin/sh", "-c", script, "reflectd", "menu"])


def is_menu(command: str) -> bool:
    """Whether this value of VISUAL or EDITOR is the menu."""
    return re.search(r"""reflectd['"]? +menu *$""", command) is not None


def editor_in(command: str) -> str:
    """The user's own editor: this value of VISUAL, or the one that the menu's value carries."""
    if not is_menu(command):
        return command
    with suppress(ValueError, IndexError):
        if carried := _CARRIED.search(shlex.split(command)[2]):
            return carried[1]
    return ""
