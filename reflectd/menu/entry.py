"""What Ctrl-G runs. Whatever goes wrong here, the user can still edit their prompt."""

import os
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

from reflectd.config import raw
from reflectd.hosts.editor import host_of
from reflectd.menu import editors, terminal
from reflectd.system.errors import ReflectdError
from reflectd.system.processes import MARK

_TIME_TO_READ = 1.5


def run(arguments: list[str]) -> int:
    # Git and others call $VISUAL too, and an agent's own window has no use for a menu.
    host = host_of(Path(arguments[0])) if len(arguments) == 1 else None
    if arguments and (host is None or MARK in os.environ):
        return _edit(arguments)
    tty = terminal.open_tty()
    if tty is None:
        return _do_without(None, "there is no terminal for the menu", arguments)
    # As a signal, Ctrl-C would quit the client itself.
    with terminal.without(tty, termios.ISIG):
        try:
            from reflectd.menu import loop

            status = loop.in_host(tty, host, Path(arguments[0])) if host else loop.in_shell(tty)
        except Exception as error:
            from reflectd.text import failures

            return _do_without(tty, failures.explain(error), arguments)
        return _edit(arguments) if status is None else status


def _do_without(tty: int | None, reason: str, arguments: list[str]) -> int:
    if not arguments:
        raise ReflectdError(reason)
    terminal.say(tty, reason)
    if tty is not None and sys.stdout.isatty():
        time.sleep(_TIME_TO_READ)  # before an editor takes the screen
    return _edit(arguments)


def _edit(arguments: list[str]) -> int:
    configured = ""
    with suppress(ReflectdError, TypeError):
        configured = str(raw.read()["menu"]["editor"])
    editor, missing = editors.own(configured)
    if missing:
        terminal.say(None, missing)
    return editor.edit(*arguments)
