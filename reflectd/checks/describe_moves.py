"""What the user is told of a rule that was added or moved, with the checks that went along."""

from collections.abc import Sequence

from reflectd.checks import catalog
from reflectd.rules import describe
from reflectd.rules.adding import Remembered
from reflectd.rules.moved_check import MovedCheck
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet


def remembered(done: Remembered) -> list[str]:
    about_checks = lines(done.rules, done.moved_checks)
    if done.is_new and done.rule.scope != "project":
        about_checks += _left_with_the_team(done.rules, done.rule)
    return describe.remembered(done, about_checks)


def moved(rules: RuleSet, rule: Rule) -> list[str]:
    return describe.moved(rules, rule, lines(rules, last_of(rules, rule)))


def last_of(rules: RuleSet, rule: Rule) -> list[MovedCheck]:
    """Those that the latest change to this rule moved."""
    steps = [*rules.ledger.changes, *rules.users.changes]
    its_own = [step for step in steps if rule.id in step.before or rule.id in step.user_before]
    if not its_own:
        return []
    return max(its_own, key=lambda step: step.at).checks


def lines(rules: RuleSet, moves: Sequence[MovedCheck]) -> list[str]:
    told = []
    for move in moves:
        name = "" if move.id == move.was_id else f" as {move.id}"
        state = "on" if move.on else "off"
        told.append(f"Its check {move.was_id} moved with it{name}, and is still {state}.")
        if move.team_text:
            told.append(f"  Removed {catalog.FOLDER}/{move.was_id}.toml.")
        file = catalog.own_file(rules.project, move.scope, move.id)
        if move.scope == "project" and file.exists():
            told.append(f"  Wrote {catalog.FOLDER}/{file.name}.")
    return told


def _left_with_the_team(rules: RuleSet, rule: Rule) -> list[str]:
    """A rule that was forgotten, and added again as the user's own, did not move."""
    if any(other.id == rule.id and other.scope == "project" for other in rules.rules):
        return []
    return [
        f"The team's check {check.id} still holds this sentence; "
        f"`reflectd rule move {rule.id} --scope {rule.scope}` takes it out of the repository."
        for check in catalog.listed(rules.project)
        if check.rule == rule.id and catalog.own_file(rules.project, "project", check.id).exists()
    ]


def fields(moves: Sequence[MovedCheck]) -> list[dict[str, object]]:
    return [move.model_dump(include={"id", "scope", "on", "was_id", "was_scope"}) for move in moves]
