"""`reflectd seed add` and `edit`."""

from typing import Any, get_args

import click

from reflectd.cli import common
from reflectd.cli.seed_list import kind_choice
from reflectd.corrections import inbox, propose
from reflectd.corrections.record import Proposal
from reflectd.learnings import edit_seed
from reflectd.menu import editors
from reflectd.seeds import anchors, plant
from reflectd.seeds.fields import fields
from reflectd.seeds.record import Lens, Seed
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.system import files
from reflectd.text import display


@click.command()
@click.option("--title", required=True, help="One line.")
@click.option("--why", help="The rationale, in place of standard input.")
@click.option(
    "--kind", type=kind_choice, default="observation", show_default=True, help="What it is."
)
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
    record = Proposal if given["kind"] == "proposal" else Seed
    new = record(rationale=rationale, anchors=pinned, **given)
    texts = (new.title, new.artifact, rationale)
    new.admit_title(new.title)  # which asks about a secret by itself, and only once
    plant.clear_with_user(texts, common.is_no_secret)
    planted: Seed
    if isinstance(new, Proposal):
        planted, is_new = propose.by_hand(context, new)
    else:
        planted, is_new = plant.plant(context, new)
    if any(map(plant.loses_a_secret, texts)):
        common.note("reflectd: the seed leaves out what looks like a secret")
    for anchor in pinned:
        if not (context.project.root / anchor.path).exists():
            common.note(f"reflectd: the anchor {display.line(anchor.path)} does not exist")
    verb = "🌱 Planted" if is_new else "Already planted as"
    said = f"{verb} {planted.id}: {display.line(planted.title)}"
    common.report(as_json, fields(context.project, planted, context.config), said)


@click.command()
@click.argument("seed_id", metavar="ID")
@click.option("--title", help="A new title.")
@click.option("--why", "rationale", help="A new rationale.")
@click.option("--artifact", help="A new artifact.")
@common.json_option
def edit(seed_id: str, as_json: bool, **given: str | None) -> None:
    """Reword a seed, in your editor unless a flag gives the new words.

    In the editor, the first line is the title and the rest is the rationale.
    """
    context = Context.here()
    project, before = inbox.get_anywhere(context.project, seed_id)
    if texts := {key: files.plain(text) for key, text in given.items() if text is not None}:
        after = edit_seed.change(project, before, texts, common.is_no_secret)
    else:
        editor = editors.own().editor
        after = edit_seed.in_editor(project, before, editor.edit, common.is_no_secret)
    verb = "Unchanged" if after == before else "Changed"
    where = "" if project == context.project else f" in {projects.name_of(project)}"
    said = f"{verb} {after.id}{where}: {display.line(after.title)}"
    common.report(as_json, fields(project, after, context.config), said)
