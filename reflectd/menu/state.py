"""What one opening of the menu is about."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from reflectd.jobs.offers import Caller
from reflectd.menu.editors import Editor
from reflectd.store.projects import Project

if TYPE_CHECKING:
    from reflectd.actions.context import Context


class MenuState:
    def __init__(self, tty: int, prompt: Path, project: Project, caller: Caller) -> None:
        self.tty = tty
        self.prompt = prompt
        self.project = project
        self.caller = caller
        self.editors: list[Editor] = []
        self.own_values: dict[str, str] = {}
        """Such as a model id, which is no usual choice. Cycling comes back to them."""

    def context(self) -> "Context":
        """With the settings as they are now."""
        from reflectd.actions.context import Context

        return Context(self.project, os.getcwd(), self.caller)
