"""Which shell commands build, lint or test."""

import re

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
_QUOTED = re.compile(r"""(?s)<<-?\s*['"]?(\w+).*?\n\1\b|"[^"]*"|'[^']*'""")


def kinds(command: str) -> frozenset[str]:
    return frozenset(filter(None, map(_kind, re.split(r"[;&|\n()]+", _QUOTED.sub("", command)))))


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
