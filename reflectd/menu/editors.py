"""The user's own editor, and the others that are installed."""

import os
import shlex
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from reflectd import hosts
from reflectd.config.loading import configured_editor
from reflectd.hosts import portable, receipt
from reflectd.menu.editor import Editor
from reflectd.system.errors import ReflectdError

Env = Mapping[str, str]
_WAIT = ("--wait", "-w")
_NO_FORK = ("-f", "--nofork")
# Program: name, and the spellings of the flag without which it returns before the file is saved.
_KNOWN: dict[str, tuple[str, tuple[str, ...]]] = {
    "vi": ("vi", ()),
    "nvim": ("Neovim", ()),
    "nano": ("nano", ()),
    "code": ("VS Code", _WAIT),
    "code-insiders": ("VS Code Insiders", _WAIT),
    "codium": ("VSCodium", _WAIT),
    "cursor": ("Cursor", _WAIT),
    "zed": ("Zed", _WAIT),
    "zeditor": ("Zed", _WAIT),
    "windsurf": ("Windsurf", _WAIT),
    "antigravity": ("Antigravity", _WAIT),
    "agy": ("Antigravity", _WAIT),
    "subl": ("Sublime Text", _WAIT),
    "mate": ("TextMate", _WAIT),
    "bbedit": ("BBEdit", _WAIT),
    "gedit": ("gedit", _WAIT),
    "kate": ("Kate", ("--block", "-b")),
    "gvim": ("gVim", _NO_FORK),
    "mvim": ("MacVim", _NO_FORK),
}
_CLIENTS_OWN_CHOICE = ("code", "vi", "nano")


class Own(NamedTuple):
    editor: Editor
    missing: str
    """A line about any better choice that is not installed."""


def own(cwd: str = ".", env: Env = os.environ) -> Own:
    """What Ctrl-G opened before."""
    missing = ""
    for line in _chosen(env):
        if editor := _parse(line, cwd, env):
            return Own(editor, missing)
        missing = missing or f"your editor ({line}) is missing"
    for line in (*_CLIENTS_OWN_CHOICE, *_KNOWN):
        if editor := _parse(line, cwd, env):
            return Own(editor, missing)
    remedy = "run `reflectd config set menu.editor COMMAND`"
    raise ReflectdError(f"{missing or 'found no editor'}; {remedy}")


def installed(cwd: str, env: Env) -> tuple[list[Editor], str]:
    """The user's own first, and a line about what is missing."""
    try:
        first, missing = own(cwd, env)
    except ReflectdError as error:
        return [], str(error)
    found = {first.name: first}
    for program in _KNOWN:
        if editor := _parse(program, cwd, env):
            found.setdefault(editor.name, editor)
    return list(found.values()), missing


def is_installed(program: str, cwd: str, env: Env) -> bool:
    """For a process in that folder, with that environment."""
    if "/" in program:
        program = os.path.join(cwd, program)
    folders = [os.path.join(cwd, folder) for folder in os.get_exec_path(env)]
    return shutil.which(program, path=os.pathsep.join(folders)) is not None


def _chosen(env: Env) -> list[str]:
    """The best first."""
    replaced = [receipt.replaced_editors(host, env) for host in hosts.ALL]
    lines = [
        configured_editor(),
        *(visual for visual, _ in replaced),
        env.get("VISUAL", ""),
        env.get("EDITOR", ""),
        *(editor for _, editor in replaced),
    ]
    return list(filter(None, map(portable.editor_in, lines)))


def _parse(line: str, cwd: str, env: Env) -> Editor | None:
    try:
        words = [line] if os.path.isfile(os.path.join(cwd, line)) else shlex.split(line)
        program, *arguments = words
    except ValueError:
        return None
    program = os.path.expanduser(program)
    if not is_installed(program, cwd, env):
        return None
    name, waits = _KNOWN.get(os.path.basename(program), (os.path.basename(program), ()))
    if waits and set(waits).isdisjoint(arguments):
        arguments.append(waits[0])
    return Editor(name, [program, *arguments], bool(waits))
