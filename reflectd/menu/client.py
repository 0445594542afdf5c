"""Ctrl-G, once all is loaded. Whatever goes wrong here, the user can still edit their prompt."""

import os
import sys
import time
from functools import cache
from pathlib import Path

from reflectd.hosts import Host
from reflectd.menu import editors, first_paint, loop, opening, serving, terminal
from reflectd.menu.first_paint import Painted
from reflectd.menu.state import MenuState
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.system import daemon_client, files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import failures

_PATIENCE_SECONDS = 2.0
_SECONDS_TO_READ = 1.5
_NO_TERMINAL = "there is no terminal for the menu"
_OTHER_VERSION = "the daemon is of another version, and has no menu; run `reflectd daemon stop`"


def run(
    arguments: list[str], tty: int | None, mode: terminal.Without, painted: Painted | None
) -> int:
    if not arguments:
        return _in_shell(tty, mode)
    prompt = Path(arguments[0])
    host = opening.asking_host(prompt, os.environ) if len(arguments) == 1 else None
    if host is None:
        mode.restore()
        return _edit(arguments)
    try:
        status = _in_host(tty, mode, host, prompt, painted)
    except Exception as error:
        _tell(tty, failures.explain(error))
        return _edit(arguments)
    return _edit(arguments) if status is None else status


def _in_host(
    tty: int | None, mode: terminal.Without, host: Host, prompt: Path, painted: Painted | None
) -> int | None:
    """Returns the exit status, or None where reflectd is not wanted."""
    if tty is None:
        raise ReflectdError(_NO_TERMINAL)
    try:
        menu = _menu_for(host, prompt, tty)
        if menu is None:
            return None
        if painted is None and (painted := _wait_for_daemon(prompt, tty)):
            serving.serve(painted.server, loop.answers_on_first_page(menu))
            painted.fzf.wait()
        mode.let_go()
        return loop.show(menu, painted.fzf if painted else None)
    finally:
        if painted:
            painted.close()
        mode.let_go()


def answers_for(prompt: str, tty: int) -> serving.Answer | None:
    """For the daemon's page, until the user has chosen from it."""
    host = opening.asking_host(Path(prompt), os.environ)
    menu = _menu_for(host, Path(prompt), tty) if host else None
    return loop.answers_on_first_page(menu) if menu else None


@cache
def _menu_for(host: Host, prompt: Path, tty: int) -> MenuState | None:
    """The first page's previews and the key that is pressed there share one state."""
    context = opening.context_for(host, os.getppid(), os.getcwd(), os.environ)
    if context is None:
        return None
    opening.require_fzf(context)
    return MenuState(tty, prompt, context.project, context.cwd, context.caller)


def _wait_for_daemon(prompt: Path, tty: int) -> Painted | None:
    """Starts one that is down. None if it leaves the first page to this process."""
    # The tests allow more time, so that a busy machine does not fail them.
    seconds = float(os.environ.get("REFLECTD_HOOK_SECONDS", _PATIENCE_SECONDS))
    for _ in range(2):  # the first may be on its way out
        connection = daemon_client.connect(seconds)
        try:
            reply = first_paint.from_daemon(connection, str(prompt), tty)
            return reply if isinstance(reply, Painted) else None
        except first_paint.UnknownReply:
            raise ReflectdError(_OTHER_VERSION) from None
        except TimeoutError:
            break
        except (ConnectionError, ValueError):
            continue
    raise ReflectdError(daemon_client.STUCK)


def _in_shell(tty: int | None, mode: terminal.Without) -> int:
    """It needs no daemon. There is no input box, so what would land in it is printed."""
    if tty is None:
        raise ReflectdError(_NO_TERMINAL)
    mode.let_go()
    context = Context.here()
    opening.require_fzf(context)
    scratch = paths.runtime() / f"menu-{os.getpid()}.md"
    files.write(scratch, "")
    try:
        caller = Caller(host=context.caller.host)
        status = loop.show(MenuState(tty, scratch, context.project, context.cwd, caller))
        if text := files.read(scratch):
            sys.stdout.write(text.rstrip("\n") + "\n")
        return status
    finally:
        scratch.unlink()


def _tell(tty: int | None, reason: str) -> None:
    terminal.say(tty, reason)
    if tty is not None and sys.stdout.isatty():
        time.sleep(_SECONDS_TO_READ)  # before an editor takes the screen
    terminal.drop_keys()  # a Ctrl-C from the wait would reach the host, and clear the draft


def _edit(arguments: list[str]) -> int:
    editor, missing = editors.own()
    if missing:
        terminal.say(None, missing)
    return editor.edit(*arguments)
