"""The rules, and whatever else a model should not bring up as new."""

from collections.abc import Sequence

from reflectd.corrections import storage as proposals
from reflectd.rules import sameness
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import storage as seeds
from reflectd.text import display, prompts
from reflectd.text.redact import redact


class Listing:
    """Made once, however many requests carry it."""

    def __init__(self, rules: RuleSet, room: int) -> None:
        self._room = room
        self._categories = redact(", ".join(rules.categories))
        proposed = proposals.remembered(rules.project)
        ever = reversed(rules.ledger.history.items())
        self._lines = _lines(
            [
                *((rule.id, rule.text) for rule in rules.everything),
                *((rule_id, history.text) for rule_id, history in ever),
                *((sameness.identity(one.title), one.title) for one in proposed),
                *((seed.id, seed.title) for seed in seeds.learnings(rules.project)),
            ]
        )

    def message(self, digest: str, also: Sequence[tuple[str, str]] = ()) -> str:
        """`also` has ids and sentences, which come first."""
        first = _lines(also)
        lines = first | {key: line for key, line in self._lines.items() if key not in first}
        known = "\n".join(display.bullets(list(lines.values()), self._room))
        return prompts.render(
            "prompts/extract", categories=self._categories, known=known, digest=digest
        )


def _lines(known: Sequence[tuple[str, str]]) -> dict[str, str]:
    lines: dict[str, str] = {}
    for key, text in known:
        if key not in lines:
            lines[key] = f"{key}: {redact(text)}"
    return lines
