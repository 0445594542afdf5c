"""The command line. It only parses and prints."""

import importlib

import click

from reflectd import __version__

# Command: its module, which is imported only when needed.
_COMMANDS = {
    "install": "setup",
    "uninstall": "setup",
    "doctor": "setup",
    "import": "setup",
    "status": "status",
    "statusline": "statusline",
    "menu": "prompt",
    "enhance": "prompt",
    "seed": "seed",
    "rule": "rule",
    "task": "task",
    "job": "job",
    "config": "config",
    "daemon": "daemon",
    "replay": "replay",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="reflectd")
def reflectd() -> None:
    """Helps Claude Code, and you, learn from your work."""
