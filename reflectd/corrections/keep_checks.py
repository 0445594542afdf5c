"""Switching on the drafts that the user has kept, each in the version that they saw."""

from reflectd.checks import describe, shown, switching
from reflectd.checks.catalog import Check
from reflectd.corrections import show
from reflectd.corrections.show import Offers
from reflectd.rules.rule import Scope
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import failures


def switch_on(
    context: Context, checks: list[Check], scope: Scope | None
) -> tuple[list[str], list[str]]:
    """Returns the lines about those that are on now, and the lines about those that are not."""
    switched = []
    left_off = []
    unseen = []
    for check in checks:
        if not shown.has_seen(context.project, context.caller.session, check):
            unseen.append(check)
            continue
        try:
            switched += _switch_on(context, check, scope)
        except (ReflectdError, OSError) as error:
            left_off.append(f"{check.id} was not switched on: {failures.explain(error)}")
    if unseen:
        left_off.append("Not switched on, for you had not seen this version:")
        left_off += show.lines(context, Offers([], unseen))
        show.mark_shown(context, Offers([], unseen))
    return switched, left_off


def _switch_on(context: Context, check: Check, scope: Scope | None) -> list[str]:
    if scope not in (None, check.scope):
        move = f"reflectd rule move {check.rule} --scope {scope}"
        raise ReflectdError(f"a check has its rule's scope, so first run `{move}`")
    switched = switching.switch_on(context, check)
    lines = describe.outcome(switched)
    if switched.wrote:
        lines.append(f"Commit {describe.shown(context.project, switched.wrote)} to share it.")
    return lines
