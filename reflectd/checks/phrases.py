"""The parts of a check in words, alike for the agent and the user."""

from collections.abc import Iterable

from reflectd.checks.debts import Owed
from reflectd.checks.definition import Definition
from reflectd.checks.steps import alternatives


def listed(patterns: Iterable[str], between: str = ", ") -> str:
    return between.join(f"`{pattern}`" for pattern in patterns)


def any_of(patterns: Iterable[str]) -> str:
    return listed(patterns, " or ")


def steps(texts: Iterable[str]) -> str:
    """As it is written, `a | b` would be run as a pipeline."""
    choices = [alternatives(text) for text in dict.fromkeys(texts)]
    between = ", and " if any(len(choice) > 1 for choice in choices) else " and "
    return between.join(map(any_of, choices))


def owed(definition: Definition, what: Owed) -> str:
    parts = [steps(what.steps)] if what.steps else []
    if what.edit:
        parts.append(f"an edit to {any_of(definition.needs_edit)}")
    return " and ".join(parts)
