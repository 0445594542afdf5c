"""The top command, whose help lists the others by what the user wants to do."""

from typing import Any, NamedTuple

import click

from reflectd.cli.lazy import LazyGroup


class Entry(NamedTuple):
    module: str
    summary: str
    """Empty for a hidden command."""


class Grouped(LazyGroup):
    def __init__(
        self,
        *arguments: Any,
        sections: dict[str, dict[str, Entry]],
        after_the_first: tuple[str, dict[str, str]],
        **options: Any,
    ) -> None:
        """`after_the_first` is a section of the help that lists no commands."""
        modules: dict[str, str] = {}
        self._help: list[tuple[str, dict[str, str]]] = []
        for title, entries in sections.items():
            modules |= {name: entry.module for name, entry in entries.items()}
            self._help.append((title, {name: entry.summary for name, entry in entries.items()}))
        self._help.insert(1, after_the_first)
        super().__init__(*arguments, modules=modules, **options)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rows in self._help:
            with formatter.section(title):
                formatter.write_dl([(f"{name:<10}", text) for name, text in rows.items() if text])
        click.Command.format_options(self, ctx, formatter)
