"""`check add`: making a check from a rule."""

from collections.abc import Mapping

from reflectd.checks import catalog, definition, drafts, standings
from reflectd.checks.definition import Refused
from reflectd.checks.drafts import Drafted
from reflectd.rules import remember
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError, Suspected


def add(context: Context, rule_id: str, keys: Mapping[str, object]) -> Drafted:
    rules = remember.rules_of(context)
    rule = rules.get(rule_id)
    known = catalog.listed(context.project)
    orphans = {
        check.id
        for check in known
        if check.rule and standings.to_its_rule(rules, check).flag == "gone"
    }
    try:
        wanted = definition.from_keys({"says": standings.sentence(rule), "rule": rule.id, **keys})
        return drafts.add(context.project, rule.scope, wanted, orphans)
    except Refused as error:
        raise ReflectdError(f"no check was added: {error.cause}. Example: {error.flags}") from None
    except Suspected as error:
        raise Suspected(f"no check was added: {error}", error.values) from None
