"""Where a command runs by an option of its own, and the branch that it switches to."""

import re
from typing import NamedTuple

from reflectd.checks.shell.command import Command
from reflectd.checks.shell.simple import Place

ANY_BRANCH = "?"
"""No branch has this name. The command does not tell which one it switches to."""
SWITCHING = (("switch",), ("checkout",), ("git", "branch"), ("git", "worktree"))

_FOLDER_OPTIONS = {
    "git": ("-C",),
    "make": ("-C", "--directory"),
    "go": ("-C",),
    "cargo": ("-C",),
    "npm": ("-C", "--prefix"),
    "pnpm": ("-C", "--dir"),
    "yarn": ("--cwd",),
    "bun": ("--cwd",),
    "uv": ("--directory",),
    "poetry": ("-C", "--directory"),
}
_NEW_BRANCH = re.compile(r"-[a-zA-Z]*[bBcC]|--create|--force-create|--orphan")


class Move(NamedTuple):
    branch: str
    may_be_a_file: bool = False
    """`git checkout NAME` takes either."""
    new_worktree: str = ""


def folder(command: Command, place: Place) -> str | None:
    options = _FOLDER_OPTIONS.get(command.plain[0], ())
    words = command.words
    if command.plain[0] == "git" and command.subcommand:  # after that, -C means other things
        words = words[: command.positions[1]]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name, _, value = word.partition("=")
        if name in options:
            place = place.entering(type(word)(value) if value else following)
    return place.folder


def of_branch(command: Command) -> Move | None:
    if command.plain[:3] == ["gh", "pr", "checkout"]:
        return Move(ANY_BRANCH)
    if command.plain[0] != "git" or command.asks_for_help:
        return None
    named = command.plain[2:]
    options = {option.partition("=")[0] for option in command.options}
    if command.subcommand == "worktree" and named[:1] == ["add"]:
        operands = (word for n, word in enumerate(named[1:], 3) if n not in command.values)
        return Move("", new_worktree=next(operands, ""))
    if command.subcommand == "branch" and named and {"-m", "-M", "--move"} & options:
        return Move(named[0] if len(named) == 1 else ANY_BRANCH)
    if command.subcommand not in ("switch", "checkout"):
        return None
    return _created(command) or _switched(command, named, options)


def _created(command: Command) -> Move | None:
    for option in command.options:
        name, _, value = option.partition("=")
        if _NEW_BRANCH.fullmatch(name):
            after = command.words[command.words.index(option) + 1 :] if not value else [value]
            return Move(next(iter(after), ANY_BRANCH))
    return None


def _switched(command: Command, named: list[str], options: set[str]) -> Move | None:
    if "--detach" in options or named == ["-"]:
        return Move(ANY_BRANCH)
    has_paths = "--" in command.words[:-1] or bool({"-p", "--ours", "--theirs"} & options)
    if len(named) != 1 or has_paths or "*" in named[0]:
        return None
    if {"-t", "--track"} & options:
        return Move(named[0].partition("/")[2])
    return Move(named[0], may_be_a_file=command.subcommand == "checkout" and "--" not in options)
