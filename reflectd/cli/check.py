"""`reflectd check`."""

from pathlib import Path

import click

from reflectd.checks import (
    backtest,
    catalog,
    describe,
    describe_backtest,
    health,
    standings,
    switching,
    transfer,
    trying,
)
from reflectd.cli import check_add, check_on, common
from reflectd.cli import check_views as views
from reflectd.corrections import draft_check
from reflectd.hosts.setup import invocation
from reflectd.sessions.context import Context

_id_argument = click.argument("check_id", metavar="ID")


@click.group()
def check() -> None:
    """Hold the agent to a rule, at the calls that break it or at a turn's end."""


@check.command()
@click.argument("rule_id", metavar="RULE_OR_PROPOSAL_ID")
@click.option("--run", multiple=True, metavar="PATTERN", help="Stop this command.")
@click.option("--at", type=click.Choice(["end"]), help="Hold the end of a turn that edited files.")
@click.option("--tool", multiple=True, metavar="NAME", help="Stop calls of this other tool.")
@click.option("--needs", multiple=True, metavar="PATTERN", help="But not once this has passed.")
@click.option("--needs-edit", multiple=True, metavar="GLOB", help="Or once one of these is edited.")
@click.option("--since", multiple=True, metavar="GLOB", help="The edits that make it needed again.")
@click.option("--edit", multiple=True, metavar="GLOB", help="Stop edits to these files.")
@click.option("--existing", is_flag=True, help="But only to those that are committed.")
@click.option("--text", multiple=True, metavar="REGEX", help="Stop an edit that adds a match.")
@click.option("--unless", multiple=True, metavar="X", help="An exception: a pattern, or a glob.")
@click.option("--branch", multiple=True, metavar="GLOB", help="Hold only on these branches.")
@click.option("--remind", type=click.Choice(["before", "after"]), help="Only show the rule, once.")
@common.json_option
def add(rule_id: str, as_json: bool, text: tuple[str, ...], **others: object) -> None:
    """Draft a check for a rule in `rule list --all` or for a proposal, and try it on history.

    It starts off. Adding one for the same rule and the same trigger revises it.
    """
    if len(text) > 1:
        raise click.UsageError("a check has one --text; join the alternatives with |")
    keys = {key: value for key, value in others.items() if value}
    if text:
        keys["text"] = text[0]
    context = Context.here()
    added = draft_check.add(context, rule_id, keys)
    views.report(as_json, check_add.fields(added), check_add.lines(context, added))


@check.command("finish-trials", hidden=True)
def finish_trials() -> None:
    """Run the backtests that `check add` had no time for."""
    trying.finish(Context.here())


@check.command()
@_id_argument
@click.argument("transcripts", metavar="[TRANSCRIPT]...", nargs=-1, type=Path)
@common.json_option
def test(check_id: str, transcripts: tuple[Path, ...], as_json: bool) -> None:
    """Show what a check would have stopped in past sessions. It calls no model."""
    context = Context.here()
    one = catalog.get(context.project, check_id)
    most_hits = None if as_json else backtest.EXAMPLES
    with views.progress_bar() as progress:
        result = backtest.for_check(context, one, transcripts, progress, most_hits)
    if context.caller.session:
        result.hits = trying.without_excluded_work(result.hits)
    lines = [] if as_json else describe_backtest.lines(one, result, views.width())
    views.report(as_json, {"id": one.id} | views.tested(one, result), lines)


@check.command("list")
@common.json_option
def list_(as_json: bool) -> None:
    """List this project's checks, and your own."""
    context = Context.even_if_paused()
    checks = catalog.listed(context.project, verify=True)
    by_id = standings.for_checks(context, checks)
    if as_json:
        return common.emit([views.fields(one, by_id[one.id]) for one in checks])
    if not checks:
        return common.say(
            f"No checks yet. {invocation('enforce')} drafts some from your instructions."
        )
    rows = [(one.id, describe.decision(one), one.scope, one.says) for one in checks]
    common.table(("id", "state", "scope", "rule"), rows)
    notes = [line for one in checks for line in describe.warnings(one)]
    notes += [line for one in checks for line in describe.flags(one, by_id[one.id])]
    if on := [one for one in checks if one.on]:
        notes += health.unhooked(context.project, on)
    views.say(f"⚠ {line}" for line in notes)
    if any(one.is_undecided for one in checks):
        views.say([describe.HOW_TO_DECIDE])
    return None


@check.command()
@_id_argument
@common.json_option
def show(check_id: str, as_json: bool) -> None:
    """Show a check, its file, and how that differs from what is enforced."""
    context = Context.even_if_paused()
    one = catalog.get(context.project, check_id)
    fields = views.fields(one, standings.for_check(context, one))
    views.report(as_json, fields, [] if as_json else describe.details(context, one))


@check.command()
@click.argument("check_ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="All that wait, but none that you switched off.")
@common.yes_option
@common.json_option
def on(check_ids: tuple[str, ...], every: bool, yes: bool, as_json: bool) -> None:
    """Show each backtest, ask once, and switch the checks on as they now read."""
    if every == bool(check_ids):
        raise click.UsageError("give the ids of some checks, or else --all")
    check_on.run(Context.here(), check_ids, yes=yes, as_json=as_json)


@check.command()
@_id_argument
@common.needless_yes_option
@common.json_option
def off(check_id: str, as_json: bool) -> None:
    """Switch a check off. Its file stays."""
    context = Context.even_if_paused(or_excluded=True)
    switched = switching.switch_off(context, catalog.get(context.project, check_id))
    views.report(as_json, transfer.fields(switched.check), describe.outcome(switched))


@check.command()
@_id_argument
@click.option("--draft", is_flag=True, help="Only its draft. What is enforced stays.")
@common.needless_yes_option
@common.json_option
def remove(check_id: str, draft: bool, as_json: bool) -> None:
    """Switch a check off, and delete its file."""
    context = Context.here()
    one = catalog.get(context.project, check_id)
    switched = switching.discard_draft(one) if draft else switching.remove(context, one)
    views.report(as_json, {"id": one.id}, describe.outcome(switched))
