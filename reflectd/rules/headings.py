"""Choosing the heading for a rule that came without one."""

import re

from reflectd.rules import sameness, section
from reflectd.rules.rule import Scope
from reflectd.rules.ruleset import RuleSet

# The usual headings, each with the words that mark its subject. Between equals the first wins.
_SUBJECTS = {
    "Security": r"secur\w*|secrets?|passwords?|credentials?|(?:api|private|access) (?:key|token)s?"
    r"|card numbers?|personal data|pii|sanitis\w*|sanitiz\w*|injection|encrypt\w*|\.env",
    "Testing": r"(?:py|vi|unit|doc)?tests?|testing|tested|mock\w*|fixtures?|jest|coverage"
    r"|assert\w*|snapshots?",
    "Tooling": r"tool\w*|lint\w*|formatter|install\w*|packages?|dependenc\w+|lockfiles?|p?npm|npx"
    r"|yarn|bun|pip|uv|poetry|cargo|docker|kubectl|terraform|make(?:file)?(?! (?:sure|an?|the|it))"
    r"|build\w*|ci|deploy\w*|scripts?|commands?|ruff|eslint|prettier|mypy|generated|regenerate",
    "Git": r"git|commit\w*|branch\w*|push\w*|merg\w+|rebas\w+|stash\w*|pull requests?|prs?"
    r"|changelog|stag(?:e|ed)|amend\w*",
    "Code Style": r"style|indent\w*|tabs|nam(?:e|es|ing)|comments?|docstrings?|imports?|exports?"
    r"|semicolons?|\w+case|annotat\w+|type hints?|console\.log|print|format\w*|line length",
    "Architecture": r"architecture|layers?|modules?|services?|helpers?|abstractions?|interfaces?"
    r"|components?|endpoints?|handlers?|controllers?|database|schema|migrations?|quer(?:y|ies)",
}
_VAGUE = sameness.stems("general code project rules notes conventions guidelines other important")
_LONGEST_HEADING = 30
_ALIKE = 0.35


def fitting(rules: RuleSet, text: str, scope: Scope = "project") -> str:
    """One of that scope's files, for a private heading is private too. Or else a usual one."""
    deed = sameness.without_reason(sameness.normalise(text))
    in_use = _in_use(rules, scope)
    stems = sameness.stems(deed)
    for heading in in_use:
        if (sameness.stems(sameness.normalise(heading)) - _VAGUE) & stems:
            return heading
    if heading := _of_its_neighbour(rules, text, scope):
        return heading
    subject = _subject(deed) or _subject(text.casefold())
    if not subject:
        return section.GENERAL
    return next((each for each in in_use if _subject(each.casefold()) == subject), subject)


def _in_use(rules: RuleSet, scope: Scope) -> list[str]:
    """The rules' own headings come first. A file's title names no subject."""
    files = (source for source in rules.files if source.scope == scope)
    own = [title for source in files for title in section.headings(source.text)]
    title = section.key(rules.project.root.name)
    theirs = (rule.category for rule in rules.instructions if rule.scope == scope)
    by_hand = [each for each in theirs if section.key(each) != title]
    short = (each for each in by_hand if len(each) <= _LONGEST_HEADING and "." not in each)
    return list(dict.fromkeys([*own, *short]))


def _of_its_neighbour(rules: RuleSet, text: str, scope: Scope) -> str:
    placed = [r for r in rules.rules if r.scope == scope and r.category != section.GENERAL]
    scored = [(sameness.likeness(text, rule.text), rule.category) for rule in placed]
    likeness, heading = max(scored, default=(0, ""))
    return heading if likeness >= _ALIKE else ""


def _subject(plain: str) -> str:
    counts = {
        name: len(set(re.findall(rf"(?<!\w)(?:{words})(?!\w)", plain)))
        for name, words in _SUBJECTS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else ""
