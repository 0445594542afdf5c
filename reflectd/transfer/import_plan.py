"""How each rule of an export stands to those that are here. Nothing is written."""

from typing import NamedTuple

from reflectd.corrections.match import Known
from reflectd.rules import gate, placing, sameness
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.transfer.export_record import ExportedRule


class New(NamedTuple):
    exported: ExportedRule
    text: str
    paths: tuple[str, ...]
    file: str
    """Where it would go, as that is shown."""
    like: Rule | None
    """It may be this one reworded, or reversed."""


class Here(NamedTuple):
    exported: ExportedRule
    rule: Rule

    @property
    def differs(self) -> bool:
        return sameness.identity(self.rule.text) != sameness.identity(self.exported.text)


class Left(NamedTuple):
    exported: ExportedRule
    why: str


def standings(rules: RuleSet, exported: list[ExportedRule]) -> list[New | Here | Left]:
    known = Known(rules)
    return [_standing(known, one) for one in exported]


def was_undone(rules: RuleSet, spelling: str) -> bool:
    return rules.was_dropped(spelling) and not rules.was_removed(spelling)


def _standing(known: Known, exported: ExportedRule) -> New | Here | Left:
    rules = known.rules
    if rule := rules.find(sameness.identity(exported.text)) or rules.find(exported.id):
        return Here(exported, rule)
    try:
        text = gate.without_imports(gate.admit(exported.text, force=True), rules.project.root)
        paths = gate.globs(exported.paths)
    except gate.Refused as refusal:
        return Left(exported, str(refusal))
    match = known.match(text)
    if match.rule and match.rule.covers(exported.scope, paths):
        return Here(exported, match.rule)
    if rules.was_removed(sameness.identity(text)):
        return Left(exported, "you removed it here")
    if match.verdict == "rejected":
        return Left(exported, "you rejected it here")
    file = placing.choose(rules.sources, exported.scope, paths, text).path
    like = next(iter(rules.near(text)), None)
    return New(exported, text, paths, rules.shown(file), like)
