"""Which shell commands build, lint or test."""

import re
from collections.abc import Iterator

from reflectd.conversation.entries import Entry

_TOOLS = {
    "test": "pytest jest vitest mocha rspec phpunit ctest tox nox unittest gotestsum bats nextest",
    "lint": "ruff mypy pyright flake8 pylint eslint biome golangci-lint rubocop shellcheck clippy",
    "build": "tsc gcc g++ clang cc javac rustc make ninja cmake",
}
_TASKS = {
    "test": "test tests spec e2e ci verify",
    "lint": "lint vet check typecheck",
    "build": "build compile package",
}
# Programs whose next words name the real tool or task.
_RUNNERS = re.compile(
    r"go|cargo|npm|npx|pnpm|yarn|bunx?|deno|uvx?|poetry|hatch|python[\d.]*|make|just|mise|task|mvnw?"
    r"|gradlew?|dotnet|swift|mix|rake|bundle|bazel|playwright|run|exec|time|timeout|env|bash|sh"
)
_NO_CHECK = re.compile(r" --(?:version|help|collect-only)\b|^\s*make (?:(?:dist)?clean|help)\s*$")
_BY_THE_LAUNCHER = re.compile(r"""/bin/sh (?:'(?:[^']|'"'"')*/reflectd'|\S*/reflectd)(?= )""")
_OPENING = re.compile(r"""(?<!<)<<-?[ \t]*['"]?(\w+)['"]?|"[^"]*"?|'[^']*'?|\n""")


def checks_in(entry: Entry) -> frozenset[str]:
    if entry.kind == "call" and entry.action == "shell":
        return kinds(entry.text)
    return frozenset()


def kinds(command: str) -> frozenset[str]:
    return frozenset(filter(None, map(_kind, _simple_commands(command))))


def marks_a_phase(command: str) -> bool:
    return any("reflectd task phase " in simple for simple in _simple_commands(command))


def is_bookkeeping(entry: Entry) -> bool:
    return entry.action == "shell" and _by_name(entry.text).lstrip().startswith("reflectd ")


def _by_name(command: str) -> str:
    """An agent may have to start reflectd by the path of its launcher."""
    return _BY_THE_LAUNCHER.sub("reflectd", command)


def _simple_commands(command: str) -> list[str]:
    return re.split(r"[;&|\n()]+", "".join(_unquoted(_by_name(command))))


def _unquoted(command: str) -> Iterator[str]:
    """The parts outside quotes and heredocs, in one pass."""
    position = 0
    delimiter = ""
    while opening := _OPENING.search(command, position):
        yield command[position : opening.start()]
        position = opening.end()
        if opening[1]:
            delimiter = opening[1]
        if opening[0] != "\n":
            continue
        yield "\n"
        while delimiter:
            end = command.find("\n", position)
            if end < 0:
                return
            if command[position:end].strip() == delimiter:
                delimiter = ""
            position = end + 1
    yield command[position:]


def _kind(simple_command: str) -> str | None:
    if _NO_CHECK.search(simple_command):
        return None
    words = [word for word in simple_command.split() if not re.match(r"-|\d|\w+=", word)]
    found = None
    for position, word in enumerate(words):
        name = word.rsplit("/", 1)[-1]
        # A bare `test` is the shell's own. As a script or after a runner, it is the project's.
        is_task = position > 0 or "/" in word
        stem = re.split(r"[:._-]", name)[0]
        for kind in _TOOLS:
            if name in _TOOLS[kind].split() or (is_task and stem in _TASKS[kind].split()):
                found = kind
        if not _RUNNERS.fullmatch(name):
            break
    return found
