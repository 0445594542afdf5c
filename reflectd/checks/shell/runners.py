"""Programs that run a project's tool for it. A step is recognised behind them, and a ban is not."""

import re
from collections.abc import Iterator

from reflectd.checks.shell import wrappers
from reflectd.checks.shell.command import Command

_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx"), ("run",)),
    **dict.fromkeys(("coverage", "conda"), ("run",)),
    **dict.fromkeys(("npx", "bunx", "pnpx", "uvx"), ("",)),
    **dict.fromkeys(("npm", "bundle"), ("exec",)),
    **dict.fromkeys(("pnpm", "yarn"), ("exec", "dlx")),
    "bun": ("x",),
    "go": ("tool",),
}
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
# These take a name that is no script of the project's for one of its programs.
_RUN_PROGRAMS = ("pnpm", "yarn", "bun")
_RUNS_A_FILE = re.compile(r"python[\d.]*|node|ruby|sh|bash|zsh")
_FILE = re.compile(r"[\w.-]*[/.][\w./-]+")
_DEEPEST = 4
_MOST_CANDIDATES = 6


def forms(command: Command, depth: int = 0) -> Iterator[Command]:
    """The command, and each other way to read it."""
    yield command
    if depth == _DEEPEST:
        return
    name = command.plain[0]
    others = [command.starting_at(index) for index in _behind(command)]
    if name in _RUN_PROGRAMS:
        others += [command.starting_at(index) for index in _candidates(command, 1)]
    if shorter := _without_run(command):
        others.append(shorter)
    if depth and (words := _wrapped(command)):  # the parser has seen through one in front
        others.append(Command.from_words(words))
    for other in others:
        yield from forms(other, depth + 1)


def plainest(pattern: Command) -> Command:
    """A step that was written with a runner, as it reads without."""
    while behind := _behind(pattern):
        pattern = pattern.starting_at(behind[-1])
    return _without_run(pattern) or pattern


def _behind(command: Command) -> list[int]:
    """The plain words with which the command behind a runner may begin."""
    name = command.plain[0]
    if name.startswith(("python", "$")) and "-m" in command.words[:-1]:
        position = command.words.index("-m") + 1
        return [index for index, each in enumerate(command.positions) if each == position]
    if _RUNS_A_FILE.fullmatch(name) and command.subcommand:
        return [1] if _FILE.fullmatch(command.subcommand) else []
    found = []
    for verb in _RUNNERS.get(name, ()):
        start = _after(command, verb) if verb else 1
        if start:
            found += _candidates(command, start)
    return found


def _wrapped(command: Command) -> list[str]:
    inner = wrappers.inner(command.words, None)
    return inner.split() if isinstance(inner, str) else inner


def _without_run(command: Command) -> Command | None:
    if command.plain[0] not in _PACKAGE_MANAGERS:
        return None
    if start := _after(command, "run") or _after(command, "run-script") or _after(command, "exec"):
        return command.without(start - 1, start) if start < len(command.plain) else None
    if (start := _after(command, "workspace")) and start + 1 < len(command.plain):
        return command.without(start - 1, start + 1)
    return None


def _after(command: Command, verb: str) -> int:
    """Where the plain words go on after this subcommand, or 0 if it has another."""
    return next((n + 1 for n in _candidates(command, 1) if command.plain[n] == verb), 0)


def _candidates(command: Command, start: int) -> list[int]:
    """From `start` on, up to the first that cannot be an option's value."""
    found = []
    for index in range(start, len(command.plain))[:_MOST_CANDIDATES]:
        found.append(index)
        if index not in command.values:
            break
    return found
