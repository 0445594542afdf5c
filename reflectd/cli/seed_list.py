"""`reflectd seed list`."""

import json
import sys
from itertools import groupby
from typing import Any, get_args

import click

from reflectd.cli import common
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.corrections import inbox
from reflectd.corrections.inbox import Found
from reflectd.hosts import spool
from reflectd.learnings import adoption
from reflectd.seeds.fields import fields_of_all
from reflectd.seeds.freshness import FILTERS, USUAL, icon
from reflectd.seeds.record import Kind
from reflectd.sessions import survey
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.text import display, prompts

kind_choice = click.Choice(get_args(Kind), case_sensitive=False)
_FILTER = click.Choice(list(FILTERS), case_sensitive=False)
_LISTED_FOR_A_REFLECTION = 30


@click.command("list")
@click.option(
    "--filter",
    "which",
    type=_FILTER,
    help="By freshness; active means fresh or growing. Without it, all but the archived.",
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
def list_(which: str | None, kind: str | None, search: str, as_json: bool, **flags: Any) -> None:
    """List this project's seeds, freshest first."""
    if flags["for_reflection"]:
        return _brief_a_reflection(Context.here())
    everywhere = flags["all_projects"]
    where = survey.wanted(everywhere)
    problems = []
    # In the sandbox nothing can be written, and the daemon adopts the files.
    if not opting_out.is_excluded() and not spool.is_the_only_way():
        problems += adoption.sync(where[0])
    every = [one for one in inbox.search(where, search, problems) if kind in (None, one.seed.kind)]
    wanted = FILTERS[which] if which else USUAL
    shown = [one for one in every if one.freshness in wanted]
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
    config = load_config()
    listed = []
    for project, run in groupby(shown, key=lambda one: one.project):
        name = {"project": projects.name_of(project)} if everywhere else {}
        listed += [one | name for one in fields_of_all(project, [one.seed for one in run], config)]
    return listed


def _table(shown: list[Found], everywhere: bool) -> None:
    header = ["id", "", "kind", "planted", *(["project"] if everywhere else []), "title"]
    rows = []
    for project, seed, freshness in shown:
        name = [projects.name_of(project)] if everywhere else []
        rows.append(
            [seed.id, icon(seed, freshness), seed.kind, display.age(seed.age), *name, seed.title]
        )
    common.table(header, rows)


def _brief_a_reflection(context: Context) -> None:
    for seed in inbox.unarchived(context.project)[:_LISTED_FOR_A_REFLECTION]:
        common.say(f"- {display.line(seed.title, 120)}")
    if logs := context.config.nudge.review_logs:
        common.say("\n" + prompts.render("prompts/review-logs", logs=", ".join(logs)))
