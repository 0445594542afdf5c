"""`reflectd check`."""

from pathlib import Path

import click

from reflectd.checks import (
    adding,
    backtest,
    catalog,
    describe,
    describe_backtest,
    health,
    standings,
    switching,
    transfer,
)
from reflectd.checks.standings import Standing
from reflectd.cli import check_views as views
from reflectd.cli import common
from reflectd.corrections import show as offers
from reflectd.corrections import storage as proposals
from reflectd.hosts.setup import invocation
from reflectd.sessions.context import Context
from reflectd.text import prompts

_id_argument = click.argument("check_id", metavar="ID")


@click.group()
def check() -> None:
    """Hold the agent to a rule, by stopping the calls that break it."""


@check.command()
@click.argument("rule_id")
@click.option("--run", multiple=True, metavar="PATTERN", help="Stop this command.")
@click.option("--needs", multiple=True, metavar="PATTERN", help="But not once this has been tried.")
@click.option("--since", multiple=True, metavar="GLOB", help="The edits that make it needed again.")
@click.option("--edit", multiple=True, metavar="GLOB", help="Stop edits to these files.")
@click.option("--text", multiple=True, metavar="REGEX", help="Stop an edit that adds a match.")
@click.option("--unless", multiple=True, metavar="X", help="An exception: a pattern, or a glob.")
@common.json_option
def add(rule_id: str, as_json: bool, text: tuple[str, ...], **lists: tuple[str, ...]) -> None:
    """Draft a check for any rule in `rule list --all`. It starts off.

    Adding one for the same rule and the same commands or files revises it.
    """
    if len(text) > 1:
        raise click.UsageError("a check has one --text; join the alternatives with |")
    keys: dict[str, object] = {key: value for key, value in lists.items() if value}
    if text:
        keys["text"] = text[0]
    context = Context.here()
    rule_id = proposals.rule_id(context.project, rule_id)
    one, was, siblings = adding.add(context, rule_id, keys)
    if was and was != one.latest:
        lines = [f"Revised {one.id}:", *describe.keys(one.latest)]
        lines += ["It had:", *describe.difference(was, one.latest)]
    else:
        lines = [f"Drafted {one.id}:", *describe.keys(one.latest)]
    if siblings:
        lines.append(f"The same rule also has: {', '.join(siblings)}")
    if not one.on or one.change:
        lines.append(f"Try it on history:  reflectd check test {one.id}")
        if context.caller.session and not context.config.enabled:
            lines.append(prompts.render("prompts/drafted-paused", id=one.id))
        elif context.caller.session:
            offers.note_draft(context, one)
            lines.append(prompts.render("prompts/drafted"))
        else:
            lines.append(f"Switch it on:       reflectd check on {one.id}")
    views.report(as_json, views.fields(one, Standing()), lines)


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
    lines = [] if as_json else describe_backtest.lines(one, result, views.width())
    views.report(as_json, {"id": one.id} | views.tested(result), lines)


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
            f"No checks yet. {invocation('enforce')} makes some from your instructions."
        )
    rows = [(one.id, describe.on_or_off(one), one.scope, one.says) for one in checks]
    common.table(("id", "state", "scope", "rule"), rows)
    notes = [line for one in checks for line in describe.warnings(one)]
    notes += [line for one in checks for line in describe.flags(one, by_id[one.id])]
    if on := [one for one in checks if one.on]:
        notes += health.unhooked(context.project, on)
    return views.say(f"⚠ {line}" for line in notes)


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
@_id_argument
@common.yes_option
@common.json_option
def on(check_id: str, yes: bool, as_json: bool) -> None:
    """Show the backtest, ask, and enforce the check as it now reads."""
    context = Context.here()
    one = catalog.get(context.project, check_id)
    changes = describe.review(context, one)
    with views.progress_bar() as progress:
        result = backtest.for_check(context, one, (), progress)
    tested = describe_backtest.lines(one, result, views.width())
    if not (as_json and yes):
        what = describe.details(context, one, with_file=False)
        views.say([*what, "", *tested, "", *changes], aside=as_json)
    common.confirm(f"Switch {one.id} on?", yes)
    switched = switching.switch_on(context, one)
    fields = views.fields(switched.check, Standing()) | {"backtest": views.tested(result)}
    views.report(as_json, fields, describe.outcome(switched))


@check.command()
@_id_argument
@common.needless_yes_option
@common.json_option
def off(check_id: str, as_json: bool) -> None:
    """Stop enforcing a check. Its file stays."""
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
