"""The files that a command names as its targets."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from reflectd.checks.shell import stream_editors
from reflectd.checks.shell.simple import Simple
from reflectd.checks.shell.wrappers import program
from reflectd.conversation.entries import Edit

_LITTER = (".log", ".tmp", ".bak", ".orig", ".rej", ".out")


class Write(NamedTuple):
    path: str | None
    """From the folder in which the call began. None where the script does not tell."""
    edits: tuple[Edit, ...] = ()
    """Their text, if that stands in the call. They have no paths."""
    by_hand: bool = True
    """False for a generator's output and for a removal, which break no ban."""
    may_create: bool = False
    source: str = ""
    """The name of what is copied, which goes inside `path` if that is a folder."""
    is_litter: bool = False
    """It is the removal of a log or the like, which no step is about."""


def named_by(command: Simple) -> Iterator[Write]:
    for output in command.outputs:
        text = command.prints if output.is_stdout else None
        yield from _written(command, output.target, text, appends=output.appends)
    name = program(command.words[0]) if command.words else ""
    if name == "tee":
        options, targets = _split(command.words)
        appends = bool({"-a", "--append"} & set(options))
        for target in targets:
            yield from _written(command, target, command.stdin, appends=appends)
    elif name in ("cp", "mv"):
        yield from _copied(command, moves=name == "mv")
    elif name == "rm":
        yield from _removed(command)
    elif in_place := stream_editors.in_place(command.words):
        paths = [path for file in in_place.files for path in command.place.paths(file)]
        edits = stream_editors.edits_of(in_place.script)
        for path in paths or [None]:  # xargs may bring the names
            yield Write(path, edits)


def _written(command: Simple, target: str, text: str | None, *, appends: bool) -> Iterator[Write]:
    if target.startswith(("/dev/", ">(")):
        return
    edits = () if text is None else (Edit("", new=text, whole=not appends),)
    for path in command.place.paths(target):
        yield Write(path, edits, by_hand=text is not None, may_create=not appends)


def _copied(command: Simple, *, moves: bool) -> Iterator[Write]:
    words = list(command.words)
    if "-t" in words[:-1]:
        folder = words.pop(words.index("-t") + 1)
        words.append(folder)
    options, named = _split(words)
    if len(named) < 2:
        return
    *sources, target = named
    path = command.place.path(target)
    is_folder = len(sources) > 1 or "-t" in options or target.endswith("/")
    for source in sources:
        name = os.path.basename(source.rstrip("/"))
        if path is not None and is_folder:
            yield Write(os.path.join(path, name), may_create=True)
        else:
            yield Write(path, may_create=True, source=name)
        if moves:
            yield Write(command.place.path(source), by_hand=False)


def _removed(command: Simple) -> Iterator[Write]:
    _, named = _split(command.words)
    for path in (path for word in named for path in command.place.paths(word)):
        is_litter = path is not None and path.endswith(_LITTER)
        yield Write(path, by_hand=False, is_litter=is_litter)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Its options and its operands."""
    end = words.index("--") if "--" in words else len(words)
    options = [word for word in words[1:end] if word.startswith("-")]
    named = [word for word in words[1:end] if word and not word.startswith("-")]
    return options, named + words[end + 1 :]
