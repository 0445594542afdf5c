"""What one opening of the menu is about."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from reflectd.menu import editors
from reflectd.menu.page import Page
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from reflectd.rules.ruleset import RuleSet


class MenuState:
    def __init__(self, tty: int, prompt: Path, project: Project, cwd: str, caller: Caller) -> None:
        self.tty = tty
        self.prompt = prompt
        self.project = project
        self.cwd = cwd
        self.caller = caller
        self.page = ""
        """The topic whose page is open. The first page has no name."""
        self.shown = Page([], [])
        self.facts = ""
        """What stands below the question that is being asked."""
        self.cursor = ""
        """The row to put the cursor on."""
        self.rules: RuleSet | None = None
        """As their page shows them."""
        self.previewed: set[str] = set()
        """The versions of the drafts that a preview has shown with their backtest."""
        self.other_projects: dict[str, Project] = {}
        self.own_values: dict[str, str] = {}
        """Such as a model id, which is no usual choice. Cycling comes back to them."""

    def context(self, project: Project | None = None) -> Context:
        """With the settings as they are now."""
        return Context(project or self.project, self.cwd, self.caller)

    def say_in_passing(self, line: str, seconds: float = 0.7) -> None:
        """As the menu closes, before the client takes the screen back."""
        os.write(self.tty, f"{line}\n".encode(errors="replace"))
        time.sleep(seconds)

    def edit(self, path: str, number: int = 0) -> int:
        """`number` counts the editors of the first page."""
        installed, problem = editors.installed(os.getcwd(), os.environ)
        if number >= len(installed):
            raise ReflectdError(problem or "that editor is gone")
        return installed[number].edit_from_menu(self.tty, path)
