"""Whether a check's rule has been reworded, moved or forgotten since."""

from typing import Literal, NamedTuple

from reflectd.checks.catalog import Check
from reflectd.rules import remember
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact


class Standing(NamedTuple):
    """How a check stands to its rule."""

    rule: Rule | None = None
    flag: Literal["", "changed", "gone", "moved"] = ""
    is_accepted: bool = False
    """The user has switched the check on since."""


def sentence(rule: Rule) -> str:
    return display.line(redact(rule.text), 2000)


def for_checks(context: Context, checks: list[Check]) -> dict[str, Standing]:
    """A rules file that cannot be read flags nothing: `status` names it."""
    found = {check.id: Standing() for check in checks}
    if not any(check.rule for check in checks):
        return found
    try:
        rules = remember.rules_of(context)
    except (ReflectdError, OSError):
        return found
    for check in checks:
        if check.rule and not _is_ahead_of_its_rule(rules, check):
            found[check.id] = to_its_rule(rules, check)
    return found


def for_check(context: Context, check: Check) -> Standing:
    return for_checks(context, [check])[check.id]


def _is_ahead_of_its_rule(rules: RuleSet, check: Check) -> bool:
    """A draft may wait together with a rule that is only proposed."""
    if check.on or check.is_in_repository or rules.was_dropped(check.rule):
        return False
    return to_its_rule(rules, check).flag == "gone"


def to_its_rule(rules: RuleSet, check: Check) -> Standing:
    rule = _rule_for(rules, check)
    accepted = check.approval.rule_text if check.approval else None
    if rule is None:
        return Standing(None, "gone", is_accepted=accepted == "")
    if check.says != sentence(rule):
        return Standing(rule, "changed", is_accepted=accepted == sentence(rule))
    is_committed = check.scope == "project" and (check.on or not check.is_draft)
    if rule.scope != check.scope and not is_committed:
        return Standing(rule, "moved")
    return Standing(rule)


def _rule_for(rules: RuleSet, check: Check) -> Rule | None:
    # An older branch may still have the team's copy of a rule that is private now.
    for rule in rules.rules:
        if rule.id == check.rule and rule.scope == check.scope:
            return rule
    # On another machine a rule that was reworded has another id, and its sentence still finds it.
    return rules.find(check.rule) or rules.same(check.says)
