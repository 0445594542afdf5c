"""`reflectd check on`: each check with its backtest, and then one question."""

from collections.abc import Sequence

from reflectd.checks import backtest, catalog, describe, describe_backtest, switching
from reflectd.checks.backtest import Backtest
from reflectd.checks.catalog import Check
from reflectd.checks.standings import Standing
from reflectd.cli import check_views as views
from reflectd.cli import common
from reflectd.sessions.context import Context


def run(context: Context, ids: Sequence[str], *, yes: bool, as_json: bool) -> None:
    """With no ids, it takes all that wait."""
    named = (catalog.get(context.project, each) for each in ids)
    checks = list({one.id: one for one in named}.values()) or _waiting(context, as_json)
    changes = [describe.review(context, one) for one in checks]  # a broken one ends it here
    results = []
    told: set[str] = set()
    for one, its_changes in zip(checks, changes, strict=True):
        with views.progress_bar() as progress:
            result = backtest.for_check(context, one, (), progress)
        results.append(result)
        if not (as_json and yes):
            views.say(_review(context, one, result, its_changes, told), aside=as_json)
    if checks:
        which = checks[0].id if len(checks) == 1 else f"these {len(checks)} checks"
        common.confirm(f"Switch {which} on?", yes)
    switched = switching.switch_all_on(context, checks)
    fields = [
        views.fields(each.check, Standing()) | {"backtest": views.tested(each.check, result)}
        for each, result in zip(switched, results, strict=True)
    ]
    lines = [line for each in switched for line in describe.outcome(each)]
    views.report(as_json, fields[0] if len(ids) == 1 else fields, list(dict.fromkeys(lines)))


def _waiting(context: Context, as_json: bool) -> list[Check]:
    waiting = []
    notes = []
    turned_down = []
    for one in catalog.listed(context.project, verify=True):
        if one.problem or one.change == "deleted":
            notes += [f"⚠ {line}" for line in describe.warnings(one)]
        elif one.is_turned_down:
            turned_down.append(one.id)
        elif one.waits:
            waiting.append(one)
    if turned_down:
        notes.append(f"Left off, as you decided: {', '.join(turned_down)}")
    if not waiting:
        notes.append("No check waits to be switched on.")
    views.say(notes, aside=as_json)
    return waiting


def _review(
    context: Context, one: Check, result: Backtest, changes: list[str], told: set[str]
) -> list[str]:
    """`told` has the lines that hold for several checks, and are said with the first."""
    what = describe.details(context, one, with_file=False)
    tested = describe_backtest.lines(one, result, views.width())
    lines = [*([""] if told else []), *what, "", *tested]
    if new := [line for line in changes if line not in told]:
        lines += ["", *new]
    lines = [line for line in lines if line not in told]
    told.update([one.id, *describe_backtest.gaps(one.latest, result), *changes])
    return lines
