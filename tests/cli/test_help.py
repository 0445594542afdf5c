"""What a new user reads first."""

import re

import click

from reflectd.cli import reflectd


def test_the_help_opens_with_the_first_step_and_lists_every_command_once(world):
    shown = world.run("--help")
    rows = re.findall(r"(?m)^  (\S+).*  \S", shown)
    assert rows[:2] == ["install", "/reflectd:seed"] and "Ctrl-G" in rows
    context = click.Context(reflectd)
    for name in reflectd.list_commands(context):
        assert rows.count(name) == (not reflectd.get_command(context, name).hidden)
    assert "..." not in shown.partition("\n")[2] and max(map(len, shown.splitlines())) <= 80
