"""`reflectd seed show` and `expand`."""

import sys
from pathlib import Path

import click
from rich.console import Console

from reflectd.checks import trials
from reflectd.cli import common, waiting
from reflectd.corrections import inbox, its_checks
from reflectd.corrections.describe import what_comes_with
from reflectd.corrections.record import Proposal
from reflectd.jobs.run_job import ask_about
from reflectd.seeds import snapshot
from reflectd.seeds.describe import describe, fork_note
from reflectd.seeds.fields import fields
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.system import files
from reflectd.thinking import expand as expanding


@click.command()
@click.argument("seed_id", metavar="ID")
@common.json_option
def show(seed_id: str, as_json: bool) -> None:
    """Show a seed with its anchors and expansions."""
    context = Context.here()
    project, one = inbox.get_anywhere(context.project, seed_id)
    if project != context.project:
        common.note(f"This seed belongs to the project {projects.name_of(project)}.")
    if as_json:
        turns = snapshot.load(project, one.id).last(context.config.agents.context)
        common.emit(
            fields(project, one, context.config) | {"turns": [turn.model_dump() for turn in turns]}
        )
    else:
        about = _what_comes_with(Context(project, context.cwd, context.caller), one)
        _console().print(describe(project, one, context.config, whole=True, below_title=about))


def _what_comes_with(context: Context, seed: Seed) -> list[str]:
    if not isinstance(seed, Proposal):
        return []
    drafts = trials.with_each(context.project, its_checks.waiting_with(context.project, seed))
    return what_comes_with(context, seed, drafts)


def _console() -> Console:
    # In a pipe, a row stays on one line for grep and for agents.
    width = None if sys.stdout.isatty() else 4000
    return Console(markup=False, emoji=False, highlight=False, width=width)


@click.command()
@click.argument("seed_id", metavar="ID")
@waiting.mode_options
@click.option(
    "--into", type=click.Path(dir_okay=False, path_type=Path), help="Add the result to this file."
)
@common.json_option
def expand(seed_id: str, auto: bool, interactive: bool, into: Path | None, as_json: bool) -> None:
    """Have a thought agent think a seed through, and print the result."""
    context = Context.here()
    one = inbox.get(context.project, seed_id)
    mode = waiting.mode(context, auto, interactive)
    host = context.caller.host if context.caller.session else ""
    if note := fork_note(one, context.config, host):
        common.note(note)
    with files.all_or_nothing():  # a failure leaves no empty file behind
        if into and not files.read_exact(into):
            files.write(into, "", 0o666)
        job = waiting.until_over(expanding.start(context, one, mode, into), note)
    said = f"Added the result to {into}." if job.collected else job.result
    if job.is_over:
        ask_about("collect", job.id, target="")
    common.report(as_json, common.job_fields(job), said)
