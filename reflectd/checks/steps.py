"""Which commands pay a step. In doubt, one does."""

import re
from typing import NamedTuple

from reflectd.checks import patterns
from reflectd.checks.definition import Refused
from reflectd.checks.shell import runners
from reflectd.checks.shell.command import Command

_ALTERNATIVE = re.compile(r"""(?:'[^']*'|"[^"]*"|\\.|\|\||[^|])+""")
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
    plainer = (each for each in map(runners.plainest, written) if each not in written)
    return Step(written, (*written, *plainer))


def forms_that_pay(forms: list[Command]) -> list[Command]:
    """Any of the targets of a program such as `make` may come first."""
    return [_with_any_target(form) if form.plain[0] in _TAKE_TARGETS else form for form in forms]


def _with_any_target(command: Command) -> Command:
    return command._replace(values=frozenset(range(1, len(command.plain))))
