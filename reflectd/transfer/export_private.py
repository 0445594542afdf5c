"""The private things in an export, so that its user knows before passing it on."""

import re
from collections.abc import Iterator

from reflectd.text import display
from reflectd.transfer.export_record import Export, Part

# As `recur.evidence` lists them.
_CITED = re.compile(r"(?m)^- \S+, session \S*: “(.+)”$")


def counted(export: Export, *, as_json: bool) -> list[str]:
    """Such as "2 private rules". Markdown shows fewer quotes than JSON has, and no paths."""
    parts = [*export.projects, export.user]
    rules = [rule for part in parts for rule in part.rules]
    checks = [check for part in parts for check in part.checks]
    seeds = [seed for part in parts for seed in part.seeds]
    proposals = [seed for seed in seeds if seed.kind == "proposal"]
    quotes = {quote for part in parts for quote in shown_quotes(part)}
    paths = set[str]()
    if as_json:
        quotes.update(quote for part in parts for quote in other_quotes(part))
        paths.update(path for part in parts for path in _paths(part))
    own_rules = {rule.id for rule in rules if rule.scope != "project"}
    own_checks = [c for c in checks if c["scope"] != "project" or c["rule"] in own_rules]
    numbers = {
        "private rule": sum(rule.scope == "private" for rule in rules),
        "user rule": sum(rule.scope == "user" for rule in rules),
        "personal check": len(own_checks),
        "personal proposal": sum(seed.scope != "project" for seed in proposals),
        "quote": len(quotes - {""}),
        "conversation turn": sum(len(seed.turns) for seed in seeds),
        "local path": len(paths - {""}),
    }
    return [display.count(number, noun) for noun, number in numbers.items() if number]


def shown_quotes(part: Part) -> Iterator[str]:
    for rule in part.rules:
        yield rule.said
    for seed in part.seeds:
        yield seed.said
        yield from _CITED.findall(seed.rationale)
    for task in part.tasks:
        if task.rebuilt:  # its title is the session's first prompt
            yield task.title


def other_quotes(part: Part) -> Iterator[str]:
    for rule in part.rules:
        yield from (recurrence.evidence for recurrence in rule.recurrences)
    for task in part.tasks:
        yield from (one.description for one in task.candidates if one.kind == "redirection")


def _paths(part: Part) -> Iterator[str]:
    for seed in part.seeds:
        yield seed.origin.transcript
    for task in part.tasks:
        yield task.report
        yield from task.transcripts.values()
