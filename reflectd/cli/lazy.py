"""The group of all commands. It imports only the one that runs.

Importing them all would add about half to the time of most commands.
"""

from importlib import import_module
from typing import Any

import click

from reflectd.cli import common
from reflectd.system.errors import Suspected
from reflectd.text.secrets import cleared


class LazyGroup(click.Group):
    def __init__(self, *arguments: Any, modules: dict[str, str], **options: Any) -> None:
        """`modules` gives each command's module in this package."""
        super().__init__(*arguments, **options)
        self._modules = modules

    def main(self, *arguments: Any, **options: Any) -> Any:
        """A command that refused a text as a secret runs again if the user clears that text."""
        while True:
            try:
                return super().main(*arguments, **options)
            except Suspected as refusal:
                if not cleared.by_user(refusal.values, common.is_no_secret):
                    raise

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        module = import_module(f"{__package__}.{self._modules[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)
