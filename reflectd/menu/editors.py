"""The user's own editor, and the others that are installed."""

import os
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import launcher, receipt
from reflectd.menu import terminal
from reflectd.system import processes
from reflectd.system.errors import ReflectdError

# Program: name, and the flag without which it returns before the file is saved.
_KNOWN = {
    "vi": ("vi", ""),
    "nvim": ("Neovim", ""),
    "nano": ("nano", ""),
    "code": ("VS Code", "--wait"),
    "cursor": ("Cursor", "--wait"),
    "zed": ("Zed", "--wait"),
    "windsurf": ("Windsurf", "--wait"),
    "antigravity": ("Antigravity", "--wait"),
    "agy": ("Antigravity", "--wait"),
    "subl": ("Sublime Text", "--wait"),
}
_CLIENTS_OWN_CHOICE = ("code", "vi", "nano")


class Editor(NamedTuple):
    name: str
    command: list[str]
    is_windowed: bool

    def edit(self, *arguments: str) -> int:
        import subprocess

        status = processes.wait_in_front(subprocess.Popen([*self.command, *arguments]))
        if self.is_windowed:  # nobody read the terminal, and a late Ctrl-C would clear the draft
            terminal.drop_keys()
        return status


def own(configured: str = "") -> tuple[Editor, str]:
    """What Ctrl-G opened before, and a line about any better choice that is missing."""
    replaced = (receipt.replaced_editors(host, os.environ) for host in hosts.ALL)
    visuals, editors = zip(*replaced, strict=True)
    chosen = (configured, *visuals, os.environ.get("VISUAL"), os.environ.get("EDITOR"), *editors)
    missing = ""
    for line in (line for line in chosen if line and not launcher.is_menu(line)):
        if editor := _parse(line):
            return editor, missing
        missing = missing or f"your editor ({line}) is missing"
    for line in (*_CLIENTS_OWN_CHOICE, *_KNOWN):
        if editor := _parse(line):
            return editor, missing
    remedy = "run `reflectd config set menu.editor COMMAND`"
    raise ReflectdError(f"{missing or 'found no editor'}; {remedy}")


def installed(configured: str) -> tuple[list[Editor], str]:
    """The user's own first."""
    try:
        first, missing = own(configured)
    except ReflectdError as error:
        return [], str(error)
    found = {first.name: first}
    for editor in filter(None, map(_parse, _KNOWN)):
        found.setdefault(editor.name, editor)
    return list(found.values()), missing


def is_installed(program: str) -> bool:
    """As `shutil.which`, whose import would hold up the first paint."""
    folders = os.environ.get("PATH", os.defpath).split(":")
    found = [program] if "/" in program else (f"{folder or '.'}/{program}" for folder in folders)
    return any(os.access(path, os.X_OK) and os.path.isfile(path) for path in found)


def _words(line: str) -> list[str]:
    if line.isalnum() or os.path.isfile(line):
        return [line]
    import shlex

    return shlex.split(line)


def _parse(line: str) -> Editor | None:
    try:
        program, *arguments = _words(line)
    except ValueError:
        return None
    program = os.path.expanduser(program)
    if not is_installed(program):
        return None
    name, wait = _KNOWN.get(os.path.basename(program), (os.path.basename(program), ""))
    if wait and not {wait, "-w"} & set(arguments):
        arguments.append(wait)
    return Editor(name, [program, *arguments], bool(wait))
