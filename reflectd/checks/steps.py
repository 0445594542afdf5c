"""Which commands pay a step. In doubt, one does."""

import re
from typing import NamedTuple

from reflectd.checks import patterns
from reflectd.checks.definition import Refused
from reflectd.checks.shell import runners
from reflectd.checks.shell.command import Command

_ALTERNATIVE = re.compile(r"""(?:'[^']*'|"[^"]*"|\\.|\|\||[^|])+""")
_VERSION = re.compile(r"(?<=\w)@[\w.^~]+$|(?<=python)[\d.]+$")
_TAKE_TARGETS = ("make", "gmake", "just", "rake", "gradle", "gradlew", "mvn", "mvnw")


class Step(NamedTuple):
    written: tuple[Command, ...]
    """Any one of these pays it."""
    readings: tuple[Command, ...]
    """Those, and each without its runner."""

    def is_paid_by(self, forms: list[Command]) -> bool:
        return any(pattern.matches(form) for pattern in self.readings for form in forms)


def alternatives(text: str) -> list[str]:
    return [part.strip() for part in _ALTERNATIVE.findall(text)]


def parse(text: str) -> Step:
    parts = alternatives(text)
    if not all(parts) or text.startswith("|") or text.endswith("|"):
        raise Refused(f"needs has {text!r}, with no step on one side of its |", "needs")
    written = tuple(patterns.parse("needs", part) for part in parts)
    readings = map(_spelled_alike, (*written, *map(runners.plainest, written)))
    return Step(written, tuple({tuple(each.words): each for each in readings}.values()))


def forms_that_pay(forms: list[Command]) -> list[Command]:
    """The shell's own `test` is not scripts/test."""
    return [_loosened(_spelled_alike(form)) for form in forms if form.words[0] != "test"]


def _spelled_alike(command: Command) -> Command:
    """With no version, as in `eslint@9` or `python3`, and no toolchain or last slash."""
    name, *rest = command.words
    words = [_VERSION.sub("", name) or name, *(_plain_path(word) for word in rest)]
    if command.plain[0] == "cargo":
        words = [word for word in words if not word.startswith("+")]
    return command if words == command.words else Command.from_words(words)


def _plain_path(word: str) -> str:
    return word.removeprefix("./").removesuffix("/") or word


def _loosened(command: Command) -> Command:
    """Any of the targets of a program such as `make` may come first."""
    if command.plain[0] not in _TAKE_TARGETS:
        return command
    return command._replace(values=frozenset(range(1, len(command.plain))))
