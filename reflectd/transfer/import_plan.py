"""How each rule of an export stands to those that are here. Nothing is written."""

from typing import NamedTuple

from reflectd.corrections import offer_rule
from reflectd.rules import gate, placing, sameness
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import inbox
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
    return [_standing(rules, one) for one in exported]


def was_undone(rules: RuleSet, spelling: str) -> bool:
    return rules.was_dropped(spelling) and not rules.was_removed(spelling)


def _standing(rules: RuleSet, exported: ExportedRule) -> New | Here | Left:
    if rule := rules.find(sameness.identity(exported.text)) or rules.find(exported.id):
        return Here(exported, rule)
    try:
        text = gate.without_imports(gate.admit(exported.text, force=True), rules.project.root)
        paths = gate.globs(exported.paths)
    except gate.Refused as refusal:
        return Left(exported, str(refusal))
    rule = rules.same(text)
    if rule and rule.covers(exported.scope, paths):
        return Here(exported, rule)
    if rules.was_removed(sameness.identity(text)):
        return Left(exported, "you removed it here")
    if _was_turned_down(rules, text):
        return Left(exported, "you turned it down here")
    file = placing.choose(rules.sources, exported.scope, paths, text).path
    like = next(iter(rules.near(text)), None)
    return New(exported, text, paths, rules.shown(file), like)


def _was_turned_down(rules: RuleSet, text: str) -> bool:
    spelling = sameness.identity(text)
    for offered in offer_rule.rejected_like(rules.project, text):
        if sameness.identity(offered.text) == spelling:
            # A purged proposal passes for a rejected one, even if it had been accepted.
            is_purged = not inbox.path_of(rules.project, offered.seed).exists()
            return not (is_purged and was_undone(rules, spelling))
    return False
