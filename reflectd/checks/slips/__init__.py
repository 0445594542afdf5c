"""Patterns that compile and can never match, because they were typed in another tool's way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from reflectd.checks import file_format
from reflectd.checks.definition import Definition, Refused, items_of
from reflectd.checks.slips import commands, globs, names, regexes
from reflectd.checks.slips.slip import Slip

_Find = Callable[[str], Slip | None]
_MOST_SLIPS_IN_AN_ITEM = 6
_KEYS = ("run", "tool", "needs", "needs_edit", "since", "edit", "text", "unless", "branch")


def refuse(definition: Definition, root: Path) -> None:
    """Names the first slip. Its example is that key as the user meant it."""
    for key in _KEYS:
        find = _finder(key, definition, root)
        items = items_of(definition.given().get(key, []))
        for item in items:
            if slip := find(item):
                cause = f"{key} has {item!r}, which {slip.cause}"
                raise Refused(cause, key, _setting(key, _mended(items, find)))


def as_meant(definition: Definition, root: Path) -> Definition:
    """With its commands and its files mended."""
    run = _mended(list(definition.run), commands.slip)
    edit = _mended(list(definition.edit), partial(globs.slip, root=root))
    return definition._replace(run=tuple(run), edit=tuple(edit))


def _finder(key: str, definition: Definition, root: Path) -> _Find:
    if key == "text":
        return partial(regexes.slip, root=root)
    if key == "needs":
        return commands.slip_in_step
    if key == "run":
        return commands.slip_in_run
    if key == "unless" and definition.run:
        return commands.slip
    if key == "branch":
        return names.slip_in_branch
    if key == "tool" or (key == "unless" and definition.tool):
        return names.slip_in_tool
    return partial(globs.slip, root=root)


def _mended(items: list[str], find: _Find) -> list[str]:
    """One slip can hide another, as in a list of commands that are each in backticks."""
    for _ in range(_MOST_SLIPS_IN_AN_ITEM):
        meant = []
        for item in items:
            slip = find(item)
            meant += slip.meant if slip else [item]
        items = list(dict.fromkeys(filter(str.strip, meant)))[:100]
    return items


def _setting(key: str, items: list[str]) -> str:
    if not items:
        return ""
    value = items[0] if key == "text" else items
    return f"{key} = {file_format.literal(value)}"
