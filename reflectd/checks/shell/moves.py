"""Where a command runs by an option of its own, and the branch that it switches to."""

import os

from reflectd.checks.shell.command import Command
from reflectd.checks.shell.simple import Place

ANY_BRANCH = "?"
"""No branch has this name. The command does not tell which one it switches to."""
SWITCHING = (("git", "switch"), ("git", "checkout"), ("git", "branch"), ("gh", "checkout"))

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
_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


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


def branch(command: Command) -> str:
    """Empty if it switches to none."""
    if command.plain[:3] == ["gh", "pr", "checkout"]:
        return ANY_BRANCH
    if command.plain[0] != "git" or command.asks_for_help:
        return ""
    named = command.plain[2:]
    options = [option.partition("=")[0] for option in command.options]
    if command.subcommand == "branch":
        is_renamed = len(named) == 1 and bool({"-m", "-M", "--move"} & set(options))
        return named[0] if is_renamed else ""
    if command.subcommand not in ("switch", "checkout"):
        return ""
    return _switched_to(command, named, options)


def _switched_to(command: Command, named: list[str], options: list[str]) -> str:
    for option in command.options:
        name, _, value = option.partition("=")
        if name in _NEW_BRANCH or (name[1] != "-" and name[-1] in "bBcC"):
            return value or next(iter(named), "")
    if "--detach" in options or named == ["-"]:
        return ANY_BRANCH
    if len(named) != 1 or {"--", "-p", "--ours", "--theirs"} & set(options):
        return ""
    if {"-t", "--track"} & set(options):
        return named[0].partition("/")[2]
    is_a_file = named[0].endswith((".", "/")) or os.path.splitext(named[0])[1][1:].isalpha()
    return "" if command.subcommand == "checkout" and is_a_file else named[0]
