"""`reflectd seed`."""

from pathlib import Path
from typing import Any, get_args

import click

from reflectd import display, files, texts
from reflectd.actions import expand as expanding
from reflectd.actions import garden, remember
from reflectd.actions.context import Context, ask_about
from reflectd.claude import draft
from reflectd.cli import common, waiting
from reflectd.seeds import adoption, anchors, cards, snapshot, store
from reflectd.seeds.describe import describe, fork_note
from reflectd.seeds.record import Kind, Lens, Seed

_KIND = click.Choice(get_args(Kind), case_sensitive=False)
_FILTER = click.Choice(list(cards.FILTERS), case_sensitive=False)
_LISTED_FOR_A_REFLECTION = 30


@click.group()
def seed() -> None:
    """Keep and tend what was noticed."""


def fields(context: Context, one: Seed) -> dict[str, Any]:
    shown = {"id", "kind", "title", "rationale", "lens", "artifact", "created", "outcome"}
    return one.model_dump(mode="json", include=shown) | {
        "freshness": store.freshness(one, context.config),
        "origin": one.origin.model_dump(include={"source", "session", "file"}),
        "anchors": [anchors.follow(context.project, anchor)._asdict() for anchor in one.anchors],
        "expansions": [each.model_dump(mode="json", exclude={"job"}) for each in one.expansions],
    }


@seed.command()
@click.option("--title", required=True, help="One line.")
@click.option("--kind", type=_KIND, default="observation", show_default=True, help="What it is.")
@click.option(
    "--lens", type=click.Choice(get_args(Lens), case_sensitive=False), help="What it is about."
)
@click.option("--artifact", default="", help="The concrete thing that would come of it.")
@click.option(
    "--file", "places", multiple=True, metavar="PATH[:FROM-TO]", help="Code to anchor it to."
)
@common.json_option
def add(places: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Plant a seed. Its rationale comes on standard input."""
    context = Context.here()
    pinned = [anchors.drop(context.project, place) for place in places]
    new = Seed(rationale=common.standard_input("the rationale"), anchors=pinned, **given)
    planted, is_new = garden.plant(context, new)
    for anchor in pinned:
        if not (context.project.root / anchor.path).exists():
            common.note(f"reflectd: the anchor {display.line(anchor.path)} does not exist")
    verb = "🌱 Planted" if is_new else "Already planted as"
    said = f"{verb} {planted.id}: {display.line(planted.title)}"
    common.report(as_json, fields(context, planted), said)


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
    every = [s for s in store.listed(context.project, problems) if kind in (None, s.kind)]
    states = [(one, store.freshness(one, context.config)) for one in every]
    shown = [(one, state) for one, state in states if state in cards.FILTERS[which]]
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return common.emit([fields(context, one) for one, _ in shown])
    rows = [
        (s.id, cards.ICONS[state], s.kind, display.age(store.card(s).age), s.title)
        for s, state in shown
    ]
    if rows:
        common.table(("id", "", "kind", "planted", "title"), rows)
    elif not every:
        common.say("No seeds yet. /reflectd:reflect looks for some.")
    if hidden := len(every) - len(shown):
        common.say(f"{display.count(hidden, 'seed')} not shown; --filter all lists every one.")
    return None


def _brief_a_reflection(context: Context) -> None:
    known = [card for card in cards.read(context.project) if not card.archived]
    for card in known[:_LISTED_FOR_A_REFLECTION]:
        common.say(f"- {display.line(card.title, 120)}")
    if logs := context.config.nudge.review_logs:
        common.say("\n" + texts.render("prompts/review-logs", logs=", ".join(logs)))


@seed.command()
@click.argument("seed_id", metavar="ID")
@common.json_option
def show(seed_id: str, as_json: bool) -> None:
    """Show a seed with its anchors and expansions."""
    context = Context.here()
    one = store.get(context.project, seed_id)
    if as_json:
        turns = snapshot.load(context.project, one.id).last(context.config.agents.context)
        common.emit(fields(context, one) | {"turns": [turn.model_dump() for turn in turns]})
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
    one, mode = store.get(context.project, seed_id), waiting.mode(context, auto, interactive)
    if into and not any(draft.read(into)):
        files.write(into, "", 0o666)
    if note := fork_note(one) if context.config.agents.context == "fork" else "":
        common.note(note)
    job = waiting.until_over(expanding.start(context, one, mode, into), note)
    said = f"Added the result to {into}." if job.collected else job.result
    if job.is_over:
        ask_about("collect", job.id, target="")
    common.report(as_json, common.job_fields(job), said)


@seed.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--outcome", default="", help="What became of it. This also deletes a learning's file."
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
    chosen = [store.get(context.project, seed_id) for seed_id in ids]
    if not ids:
        unarchived = [one for one in store.listed(context.project) if not one.archived]
        chosen = [s for s in unarchived if every or store.freshness(s, context.config) == "stale"]
    if every and chosen:
        common.confirm(f"Archive {display.count(len(chosen), 'seed')}?", yes)
    done = [garden.archive(context, one.id, outcome) for one in chosen]
    common.report(
        as_json,
        [fields(context, one) for one in done],
        f"📦 Archived {display.count(len(done), 'seed')}.",
    )
    for rule in filter(None, (garden.rule_to_retire(context, one) for one in done)):
        common.note(
            f"If a check enforces “{rule.text}” now, retire it: reflectd rule forget {rule.id}"
        )
        if common.is_attended() and not yes and click.confirm("Retire it?", err=True):
            remember.forget(context, rule.id)


@seed.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@common.json_option
def restore(ids: tuple[str, ...], as_json: bool) -> None:
    """Bring back archived or stale seeds, as fresh."""
    context = Context.here()
    chosen = [store.get(context.project, seed_id) for seed_id in ids]
    done = [garden.restore(context, one.id) for one in chosen]
    common.report(
        as_json,
        [fields(context, one) for one in done],
        f"🌱 Restored {display.count(len(done), 'seed')}.",
    )


@seed.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@common.yes_option
@common.json_option
def delete(ids: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Delete seeds for good."""
    context = Context.here()
    _delete(context, [store.get(context.project, seed_id) for seed_id in ids], yes, as_json)


@seed.command()
@common.yes_option
@common.json_option
def purge(yes: bool, as_json: bool) -> None:
    """Delete this project's archived seeds for good."""
    context = Context.here()
    _delete(context, [one for one in store.listed(context.project) if one.archived], yes, as_json)


def _delete(context: Context, chosen: list[Seed], yes: bool, as_json: bool) -> None:
    counted = display.count(len(chosen), "seed")
    if chosen:
        common.confirm(
            f"Delete {f'“{chosen[0].title}”' if len(chosen) == 1 else counted} for good?", yes
        )
    for one in chosen:
        store.delete(context.project, one.id)
    common.report(as_json, [{"id": one.id} for one in chosen], f"Deleted {counted}.")
