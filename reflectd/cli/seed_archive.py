"""`reflectd seed archive`, `restore`, `delete` and `purge`."""

import click

from reflectd.checks import retire
from reflectd.cli import common
from reflectd.corrections import inbox, tend
from reflectd.learnings import integrate
from reflectd.rules import remember
from reflectd.seeds.fields import fields
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--outcome",
    default="",
    help="What became of it. This also deletes a learning's file, if the seed holds all of it.",
)
@click.option("--stale", is_flag=True, help="Archive the stale seeds.")
@click.option("--all", "every", is_flag=True, help="Archive all seeds.")
@common.yes_option
@common.json_option
def archive(
    ids: tuple[str, ...], outcome: str, stale: bool, every: bool, yes: bool, as_json: bool
) -> None:
    """Archive seeds."""
    if [bool(ids), stale, every].count(True) != 1:
        raise click.UsageError("give ids, --stale or --all")
    context = Context.here()
    if every and context.caller.session:  # an agent may run this command with no dialog
        raise ReflectdError("in a session, name the seeds; `--all` is for a terminal, or Ctrl-G")
    chosen = ids or tend.ids_in(context.project, "unarchived" if every else "stale")
    if every and chosen:
        common.confirm(f"Archive {display.count(len(chosen), 'seed')}?", yes)
    outcome = outcome.strip()
    integrated = bool(outcome) and integrate.is_asked_for(context)
    done = tend.archive(context.project, chosen, outcome, integrated=integrated)
    _tell_archived(context, done, outcome, as_json)
    for rule in filter(None, (retire.rule_to_retire(context, one) for one in done)):
        common.note(
            f"If a test or a linter enforces “{rule.text}” now, forget it: "
            f"reflectd rule forget {rule.id}"
        )
        if common.is_attended() and not yes and click.confirm("Retire it?", err=True):
            remember.forget(context, rule.id)


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@common.json_option
def restore(ids: tuple[str, ...], as_json: bool) -> None:
    """Bring back archived or stale seeds, as fresh."""
    context = Context.here()
    done = tend.restore(context.project, ids)
    shown = [fields(context.project, one, context.config) for one in done]
    common.report(as_json, shown, f"🌱 Restored {display.count(len(done), 'seed')}.")


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@common.yes_option
@common.json_option
def delete(ids: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Delete seeds for good. A proposal's sentence stays, so that it is not proposed again."""
    context = Context.here()
    titles = {one.id: one.title for one in (inbox.get(context.project, each) for each in ids)}
    what = f"“{next(iter(titles.values()))}”" if len(titles) == 1 else ""
    _delete(context, list(titles), what, yes, as_json)


@click.command()
@common.yes_option
@common.json_option
def purge(yes: bool, as_json: bool) -> None:
    """Delete this project's archived seeds for good."""
    context = Context.here()
    _delete(context, tend.ids_in(context.project, "archived"), "", yes, as_json)


def _tell_archived(context: Context, done: list[Seed], outcome: str, as_json: bool) -> None:
    shown = []
    lines = [f"📦 Archived {display.count(len(done), 'seed')}."]
    for one in done:
        why = integrate.why_its_file_stays(context.project, one) if outcome else ""
        shown.append(fields(context.project, one, context.config) | {"file_stays": why or None})
        if why:
            lines.append(f"{one.origin.file} stays, because {why}.")
    common.report(as_json, shown, *lines)


def _delete(context: Context, ids: list[str], what: str, yes: bool, as_json: bool) -> None:
    counted = display.count(len(ids), "seed")
    if ids:
        common.confirm(f"Delete {what or counted} for good?", yes)
    tend.delete(context.project, *ids)
    common.report(as_json, [{"id": seed_id} for seed_id in ids], f"Deleted {counted}.")
