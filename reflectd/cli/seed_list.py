"""`reflectd seed list`. It loads pydantic only for learnings files, or to name a bad setting."""

import json
import sys
from typing import Any

import click

from reflectd.cli import common
from reflectd.config import opting_out
from reflectd.corrections import find_seeds
from reflectd.corrections.find_seeds import Found
from reflectd.seeds import cards
from reflectd.seeds.card import FILTERS, ICONS, KINDS
from reflectd.seeds.fields import Fields
from reflectd.sessions import survey
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.text import display

kind_choice = click.Choice(KINDS, case_sensitive=False)
_FILTER = click.Choice(list(FILTERS), case_sensitive=False)
_LISTED_FOR_A_REFLECTION = 30


@click.command("list")
@click.option(
    "--filter", "which", type=_FILTER, default="active", show_default=True, help="By freshness."
)
@click.option("--kind", type=kind_choice, help="Only this kind.")
@click.option(
    "--search",
    default="",
    metavar="WORDS",
    help="Only those whose title or rationale has them all.",
)
@click.option("--all-projects", is_flag=True, help="Those of every project.")
@click.option("--for-reflection", is_flag=True, hidden=True)
@common.json_option
def list_(which: str, kind: str | None, search: str, as_json: bool, **flags: Any) -> None:
    """List this project's seeds, freshest first."""
    if flags["for_reflection"]:
        return _brief_a_reflection(Context.here())
    where = survey.wanted(everywhere := flags["all_projects"])
    problems = [] if everywhere and opting_out.is_excluded() else find_seeds.adopt_files(where[0])
    every = [s for s in find_seeds.find(where, search, problems) if kind in (None, s.card.kind)]
    shown = [one for one in every if one.freshness in FILTERS[which]]
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return _emit(_as_json(shown, everywhere))
    if shown:
        _table(shown, everywhere)
    elif not every and search.strip():
        common.say(f"No seed has the words “{display.line(search, 200)}”.")
    elif not every:
        common.say("No seeds yet. `reflectd seed add --title TEXT` plants one.")
    if hidden := len(every) - len(shown):
        common.say(f"{display.count(hidden, 'seed')} not shown; --filter all lists every one.")
    return None


def _emit(seeds: list[dict[str, object]]) -> None:
    """In a pipe, one seed a line. Indenting would take a quarter of the command's time."""
    if sys.stdout.isatty() or not seeds:
        common.emit(seeds)
    else:
        lines = map(json.JSONEncoder(ensure_ascii=False).encode, seeds)
        print("[", ",\n".join(lines), "]", sep="\n")


def _as_json(shown: list[Found], everywhere: bool) -> list[dict[str, object]]:
    fields = {project: Fields(project) for project in {one.project for one in shown}}
    return [
        fields[project].of_listed(card.id, freshness)
        | ({"project": projects.name_of(project)} if everywhere else {})
        for project, card, freshness in shown
    ]


def _table(shown: list[Found], everywhere: bool) -> None:
    header = ["id", "", "kind", "planted", *(["project"] if everywhere else []), "title"]
    rows = []
    for project, card, freshness in shown:
        name = [projects.name_of(project)] if everywhere else []
        rows.append(
            [card.id, ICONS[freshness], card.kind, display.age(card.age), *name, card.title]
        )
    common.table(header, rows)


def _brief_a_reflection(context: Context) -> None:
    from reflectd.text import prompts

    for card in cards.unarchived(context.project)[:_LISTED_FOR_A_REFLECTION]:
        common.say(f"- {display.line(card.title, 120)}")
    if logs := context.config.nudge.review_logs:
        common.say("\n" + prompts.render("prompts/review-logs", logs=", ".join(logs)))
