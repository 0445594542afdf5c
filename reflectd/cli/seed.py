"""`reflectd seed`."""

import click

from reflectd.cli.lazy import LazyGroup

# Command: its module. Only the one that runs is imported.
_COMMANDS = {
    "add": "seed_write",
    "list": "seed_list",
    "show": "seed_show",
    "edit": "seed_write",
    "expand": "seed_show",
    "archive": "seed_archive",
    "restore": "seed_archive",
    "delete": "seed_archive",
    "purge": "seed_archive",
}


@click.group(cls=LazyGroup, modules=_COMMANDS)
def seed() -> None:
    """Plant, list, expand and archive seeds: thoughts for later."""
