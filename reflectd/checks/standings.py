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
    try:
        rules = remember.rules_of(context) if any(check.rule for check in checks) else None
    except (ReflectdError, OSError):
        rules = None
    found = {check.id: Standing() for check in checks}
    for check in checks:
        if rules and check.rule and not _is_ahead_of_its_rule(rules, check):
            found[check.id] = to_its_rule(rules, check)
    return found


def for_check(context: Context, check: Check) -> Standing:
    return for_checks(context, [check])[check.id]


def _is_ahead_of_its_rule(rules: RuleSet, check: Check) -> bool:
    """An import brings a draft together with a rule that is only proposed."""
    if check.on or not check.is_draft or rules.was_dropped(check.rule):
        return False
    return to_its_rule(rules, check).flag == "gone"


def to_its_rule(rules: RuleSet, check: Check) -> Standing:
    # On another machine a rule that was reworded has another id, and its sentence still finds it.
    rule = rules.find(check.rule) or rules.same(check.says)
    # An older branch may still have the team's copy of a rule that is private now.
    rule = next((r for r in rules.rules if (r.id, r.scope) == (check.rule, check.scope)), rule)
    accepted = check.approval.rule_text if check.approval else None
    if rule is None:
        return Standing(None, "gone", accepted == "")
    if check.says != sentence(rule):
        return Standing(rule, "changed", accepted == sentence(rule))
    is_committed = check.scope == "project" and (check.on or not check.is_draft)
    return Standing(rule, "moved" if rule.scope != check.scope and not is_committed else "")
