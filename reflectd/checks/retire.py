"""When the seed that asked for a check is done with, its rule may be needed no longer."""

from reflectd.checks import catalog
from reflectd.rules import ruleset
from reflectd.rules.rule import Rule
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context


def rule_to_retire(context: Context, seed: Seed) -> Rule | None:
    """The rule that this seed wanted enforced, if a test or a linter may have taken its place.

    A check of reflectd's own needs its rule.
    """
    if seed.kind != "observation" or not seed.rule:
        return None
    rule = ruleset.read(context.project, context.config, strict=False).find(seed.rule)
    if not rule or rule.by_hand:
        return None
    has_a_check = any(check.rule == rule.id for check in catalog.listed(context.project))
    return None if has_a_check else rule
