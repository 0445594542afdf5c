"""Shows the menu until a choice takes the user back to their prompt."""

import os
import shutil
import sys
from pathlib import Path

from reflectd import files, paths, project, settings
from reflectd.claude import home
from reflectd.errors import ReflectdError
from reflectd.jobs import offers
from reflectd.jobs.offers import Caller
from reflectd.menu import editors, rows
from reflectd.menu.picker import Choice, Picker
from reflectd.menu.previews import Previews
from reflectd.menu.scene import Scene
from reflectd.seeds import cards


def run(tty: int, prompt: Path | None) -> int | None:
    """Returns the exit status, or None where reflectd is switched off."""
    if prompt:
        session, started_in = home.session_of_client(os.getppid())
        here = project.find(".", started_in)
        if _is_off(here):
            return None
        return _show(Scene(tty, prompt, here, Caller(session, os.getppid())))
    # From a shell there is no input box, so what would land in it is printed.
    scratch = paths.runtime() / f"menu-{os.getpid()}.md"
    files.write(scratch, "")
    try:
        status = _show(Scene(tty, scratch, project.find(), Caller()))
        if text := files.read(scratch):
            sys.stdout.write(text.rstrip("\n") + "\n")
        return status
    finally:
        scratch.unlink()


def _is_off(here: project.Project) -> bool:
    if (here.root / settings.PROJECT_FILE).exists():
        from reflectd import config

        return not config.load(here).enabled
    return settings.read()["enabled"] is False


def _show(scene: Scene) -> int:
    messages = (
        [] if shutil.which("tmux") else ["tmux is missing, so agents can only run in auto mode"]
    )
    choice: Choice | None = None
    with Previews(scene) as previews:
        picker = Picker(scene.tty, previews.command, previews.serve)
        while True:
            listed, missing = _rows(scene)
            choice = picker.pick(listed, [*filter(None, [missing]), *messages], choice)
            if choice is None:
                return 0
            kind, _, subject = choice.row.partition(":")
            if kind == "edit" and not choice.key:
                return _edit(scene, scene.editors[int(subject)])

            from reflectd.menu import choices

            try:
                message = choices.act(scene, picker, choice)
            except ReflectdError as error:
                message = f"⚠ {error}"
            if message is None:
                return 0
            messages = [message] if message else []


def _rows(scene: Scene) -> tuple[list[rows.Row], str]:
    values = settings.flatten(settings.read())
    try:
        scene.editors, missing = editors.installed(values["menu.editor"])
        waiting = offers.for_caller(scene.project, scene.caller)
        return list(rows.build(values, scene.editors, waiting, cards.read(scene.project))), missing
    except (KeyError, TypeError, AttributeError):
        from reflectd import config

        config.load()  # names the setting at fault, if one is
        raise


def _edit(scene: Scene, editor: editors.Editor) -> int:
    if editor.is_windowed:
        os.write(scene.tty, f"Waiting for {editor.name} to close the file…\n".encode())
    return editor.edit(str(scene.prompt))
