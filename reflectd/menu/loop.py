"""Shows the menu until a choice takes the user back to their prompt."""

import os
import shutil
import sys
from pathlib import Path

from reflectd.config import opting_out, raw
from reflectd.hosts import Host
from reflectd.jobs import offers
from reflectd.jobs.offers import Caller
from reflectd.menu import editors, rows
from reflectd.menu.picker import Choice, Picker
from reflectd.menu.preview_server import PreviewServer
from reflectd.menu.state import MenuState
from reflectd.seeds import cards
from reflectd.store import projects
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def in_host(tty: int, host: Host, prompt: Path) -> int | None:
    """Returns the exit status, or None where reflectd is switched off."""
    asker = host.editor.asker(os.getppid(), os.environ)
    if opting_out.is_excluded(asker.folder or "."):
        return None
    here = projects.find(".", asker.folder)
    if opting_out.is_switched_off(here):
        return None
    return _show(MenuState(tty, prompt, here, Caller(asker.session, os.getppid(), host.name)))


def in_shell(tty: int) -> int:
    """There is no input box, so what would land in it is printed."""
    opting_out.require_wanted()
    scratch = paths.runtime() / f"menu-{os.getpid()}.md"
    files.write(scratch, "")
    try:
        status = _show(MenuState(tty, scratch, projects.find(), Caller()))
        if text := files.read(scratch):
            sys.stdout.write(text.rstrip("\n") + "\n")
        return status
    finally:
        scratch.unlink()


def _show(menu: MenuState) -> int:
    messages = (
        [] if shutil.which("tmux") else ["tmux is missing, so agents can only run in auto mode"]
    )
    choice: Choice | None = None
    with PreviewServer(menu) as previews:
        picker = Picker(menu.tty, previews.command, previews.serve)
        while True:
            listed, missing = _rows(menu)
            choice = picker.pick(listed, [*filter(None, [missing]), *messages], choice)
            if choice is None:
                return 0
            kind, _, subject = choice.row.partition(":")
            if kind == "edit" and not choice.key:
                return _edit(menu, menu.editors[int(subject)])

            from reflectd.menu import choices

            try:
                message = choices.act(menu, picker, choice)
            except ReflectdError as error:
                message = f"⚠ {error}"
            if message is None:
                return 0
            messages = [message] if message else []


def _rows(menu: MenuState) -> tuple[list[rows.Row], str]:
    values = raw.flatten(raw.read())
    try:
        menu.editors, missing = editors.installed(values["menu.editor"])
        waiting = offers.for_caller(menu.project, menu.caller)
        return list(rows.build(values, menu.editors, waiting, cards.read(menu.project))), missing
    except (KeyError, TypeError, AttributeError):
        from reflectd.config.loading import load_config

        load_config()  # names the setting at fault, if one is
        raise


def _edit(menu: MenuState, editor: editors.Editor) -> int:
    if editor.is_windowed:
        os.write(menu.tty, f"Waiting for {editor.name} to close the file…\n".encode())
    return editor.edit(str(menu.prompt))
