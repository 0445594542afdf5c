"""The command line. It only parses and prints."""

import click

from reflectd import __version__
from reflectd.cli.lazy import LazyGroup

# Command: its module, which is imported only when needed.
_COMMANDS = {
    "install": "install",
    "uninstall": "install",
    "doctor": "setup",
    "import": "setup",
    "export": "export",
    "status": "status",
    "report": "report",
    "statusline": "statusline",
    "menu": "prompt",
    "enhance": "prompt",
    "seed": "seed",
    "rule": "rule",
    "check": "check",
    "keep": "keep",
    "task": "task",
    "job": "job",
    "config": "config",
    "daemon": "daemon",
    "replay": "replay",
}


@click.group(
    cls=LazyGroup, modules=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="reflectd")
def reflectd() -> None:
    """Correct your coding agent once, and never again."""
