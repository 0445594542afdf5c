"""`reflectd seed`."""

from pathlib import Path
from typing import Any, get_args

import click

from reflectd.actions import expand as expanding
from reflectd.actions import plant
from reflectd.actions.context import Context, ask_about
from reflectd.cli import common, seed_archive, waiting
from reflectd.seeds import adoption, anchors, cards, inbox, snapshot
from reflectd.seeds.describe import describe, fields, fork_note
from reflectd.seeds.record import Kind, Lens, Seed
from reflectd.system import files
from reflectd.text import display, prompts

_KIND = click.Choice(get_args(Kind), case_sensitive=False)
_FILTER = click.Choice(list(cards.FILTERS), case_sensitive=False)
_LISTED_FOR_A_REFLECTION = 30


@click.group(
    commands=[seed_archive.archive, seed_archive.restore, seed_archive.delete, seed_archive.purge]
)
def seed() -> None:
    """Keep and tend what was noticed."""


@seed.command()
@click.option("--title", required=True, help="One line.")
@click.option("--why", help="The rationale, in place of standard input.")
@click.option("--kind", type=_KIND, default="observation", show_default=True, help="What it is.")
@click.option(
    "--lens", type=click.Choice(get_args(Lens), case_sensitive=False), help="What it is about."
)
@click.option("--artifact", default="", help="The concrete thing that would come of it.")
@click.option(
    "--file", "places", multiple=True, metavar="PATH[:FROM-TO]", help="Code to anchor it to."
)
@common.json_option
def add(why: str | None, places: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Plant a seed. Its rationale comes with --why, or on standard input."""
    context = Context.here()
    pinned = [anchors.drop(context.project, place) for place in places]
    rationale = common.standard_input("the rationale") if why is None else files.plain(why)
    new = Seed(rationale=rationale, anchors=pinned, **given)
    planted, is_new = plant.plant(context, new)
    for anchor in pinned:
        if not (context.project.root / anchor.path).exists():
            common.note(f"reflectd: the anchor {display.line(anchor.path)} does not exist")
    verb = "🌱 Planted" if is_new else "Already planted as"
    said = f"{verb} {planted.id}: {display.line(planted.title)}"
    common.report(as_json, fields(context.project, planted, context.config), said)


@seed.command("list")
@click.option(
    "--filter", "which", type=_FILTER, default="active", show_default=True, help="By freshness."
)
@click.option("--kind", type=_KIND, help="Only this kind.")
@click.option("--for-reflection", is_flag=True, hidden=True)
@common.json_option
def list_(which: str, kind: str | None, for_reflection: bool, as_json: bool) -> None:
    """List this project's seeds, freshest first."""
    context = Context.here()
    if for_reflection:
        return _brief_a_reflection(context)
    problems = adoption.sync(context.project)
    every = [s for s in inbox.listed(context.project, problems) if kind in (None, s.kind)]
    states = [(one, inbox.freshness(one, context.config)) for one in every]
    shown = [(one, state) for one, state in states if state in cards.FILTERS[which]]
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return common.emit([fields(context.project, one, context.config) for one, _ in shown])
    rows = [
        (s.id, cards.ICONS[state], s.kind, display.age(s.card.age), s.title) for s, state in shown
    ]
    if rows:
        common.table(("id", "", "kind", "planted", "title"), rows)
    elif not every:
        common.say("No seeds yet. /reflectd:reflect looks for some.")
    if hidden := len(every) - len(shown):
        common.say(f"{display.count(hidden, 'seed')} not shown; --filter all lists every one.")
    return None


def _brief_a_reflection(context: Context) -> None:
    known = cards.unarchived(context.project)
    for card in known[:_LISTED_FOR_A_REFLECTION]:
        common.say(f"- {display.line(card.title, 120)}")
    if logs := context.config.nudge.review_logs:
        common.say("\n" + prompts.render("prompts/review-logs", logs=", ".join(logs)))


@seed.command()
@click.argument("seed_id", metavar="ID")
@common.json_option
def show(seed_id: str, as_json: bool) -> None:
    """Show a seed with its anchors and expansions."""
    context = Context.here()
    one = inbox.get(context.project, seed_id)
    if as_json:
        turns = snapshot.load(context.project, one.id).last(context.config.agents.context)
        common.emit(
            fields(context.project, one, context.config)
            | {"turns": [turn.model_dump() for turn in turns]}
        )
    else:
        common.console().print(describe(context.project, one, context.config, whole=True))


@seed.command()
@click.argument("seed_id", metavar="ID")
@waiting.mode_options
@click.option(
    "--into", type=click.Path(dir_okay=False, path_type=Path), help="Add the result to this file."
)
@common.json_option
def expand(seed_id: str, auto: bool, interactive: bool, into: Path | None, as_json: bool) -> None:
    """Have a thought agent think a seed through, and print the result."""
    context = Context.here()
    one, mode = inbox.get(context.project, seed_id), waiting.mode(context, auto, interactive)
    if into and not files.read_exact(into):
        files.write(into, "", 0o666)
    if note := fork_note(one, context.config):
        common.note(note)
    job = waiting.until_over(expanding.start(context, one, mode, into), note)
    said = f"Added the result to {into}." if job.collected else job.result
    if job.is_over:
        ask_about("collect", job.id, target="")
    common.report(as_json, common.job_fields(job), said)
