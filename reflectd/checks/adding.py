"""`check add`: making a check from a rule."""

from collections.abc import Callable, Mapping

from reflectd.checks import catalog, definition, drafts, standings
from reflectd.checks.definition import Refused
from reflectd.checks.drafts import Drafted
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError, Suspected


def orphans(rules: RuleSet, is_proposed: Callable[[str], bool]) -> set[str]:
    """The checks that have lost their rule. `is_proposed` knows the rules that are yet to come."""
    with_a_rule = (check for check in catalog.listed(rules.project) if check.rule)
    gone = (check for check in with_a_rule if standings.to_its_rule(rules, check).flag == "gone")
    return {check.id for check in gone if not is_proposed(check.rule)}


def add(project: Project, rule: Rule, keys: Mapping[str, object], adoptable: set[str]) -> Drafted:
    try:
        wanted = definition.from_keys({**keys, "says": standings.sentence(rule), "rule": rule.id})
        return drafts.add(project, rule.scope, wanted, adoptable)
    except Refused as error:
        raise ReflectdError(f"no check was added: {error.cause}. Example: {error.flags}") from None
    except Suspected as error:
        raise Suspected(f"no check was added: {error}", error.values) from None
