"""Shows the menu until a choice takes the user back to their prompt."""

import os
import sys
from pathlib import Path

from reflectd.config import opting_out
from reflectd.hosts import Host
from reflectd.menu import editors, first_page, keys, terminal
from reflectd.menu.page import Choice, Page
from reflectd.menu.picker import Picker
from reflectd.menu.server import Server
from reflectd.menu.state import MenuState
from reflectd.sessions.caller import Caller
from reflectd.store import projects
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def in_host(tty: int, host: Host, prompt: Path) -> int | None:
    """Returns the exit status, or None where reflectd is not wanted."""
    asker = host.require_editor().asker(os.getppid(), os.getcwd(), os.environ)
    if opting_out.is_excluded(asker.folder or ".") or opting_out.visit_mark(asker.session).exists():
        return None
    here = projects.find(".", asker.folder)
    if opting_out.is_switched_off(here):
        return None
    cwd = os.getcwd() if Path.cwd().is_relative_to(here.root) else asker.folder
    return _show(MenuState(tty, prompt, here, cwd, Caller(asker.session, os.getppid(), host.name)))


def in_shell(tty: int) -> int:
    """There is no input box, so what would land in it is printed."""
    from reflectd.sessions.context import Context

    context = Context.here()
    scratch = paths.runtime() / f"menu-{os.getpid()}.md"
    files.write(scratch, "")
    try:
        caller = Caller(host=context.caller.host)
        status = _show(MenuState(tty, scratch, context.project, context.cwd, caller))
        if text := files.read(scratch):
            sys.stdout.write(text.rstrip("\n") + "\n")
        return status
    finally:
        scratch.unlink()


def _show(menu: MenuState) -> int:
    if not editors.is_installed("fzf"):
        raise ReflectdError("fzf is missing; install it with apt or brew to get the menu")
    messages, position = list[str](), 0
    with Server(menu) as server:
        picker = Picker(menu, server.command, server.serve)
        while True:
            try:
                menu.shown = _page(menu)
            except ReflectdError as error:
                if not menu.page:
                    raise
                menu.page, messages = "", [f"⚠ {error}"]
                continue
            position = menu.shown.position_of(menu.cursor, position)
            if menu.caller.client_pid:
                terminal.clear(menu.tty)
            choice = picker.pick(menu.shown, messages, position)
            if choice is None and not menu.page:
                return 0
            if choice and choice.kind == "edit" and choice.key == keys.ENTER:
                return menu.edit(str(menu.prompt), int(choice.subject))
            page = menu.page
            message = _act(menu, picker, choice or Choice(keys.ENTER, "page:"))
            if message is None:
                return 0
            messages = message.split("\n")
            # If the row has gone, the cursor stays where it was.
            position = menu.shown.position_of(menu.cursor, 0) if menu.page == page else 0


def _page(menu: MenuState) -> Page:
    if not menu.page:
        return first_page.page(menu)
    from reflectd.menu import topics

    return topics.page(menu)


def _act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    """Returns a line for the menu to show, or None to go back to the prompt."""
    from reflectd.menu import topics

    menu.cursor = choice.row
    try:
        return topics.act(menu, picker, choice)
    except ReflectdError as error:
        return f"⚠ {error}"
