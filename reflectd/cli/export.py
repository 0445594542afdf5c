"""`reflectd export`."""

import click

from reflectd.cli import common
from reflectd.text import display
from reflectd.transfer import export as exporting
from reflectd.transfer import export_markdown, export_private


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this one.")
@click.option("--turns", is_flag=True, help="With the conversation that led to each seed.")
@click.option(
    "--shared", is_flag=True, help="For others: no private or user rules or checks, and no quotes."
)
@common.json_option
def export(everywhere: bool, turns: bool, shared: bool, as_json: bool) -> None:
    """Print the seeds, rules, checks and tasks, as Markdown or JSON.

    It says on standard error which private things are among them. `reflectd import FILE` takes
    the JSON in, on another machine or in a new clone.
    """
    if shared and turns:
        raise click.UsageError("--shared leaves out your words, so it cannot go with --turns")
    problems: list[str] = []
    gathered = exporting.gather(everywhere, problems, with_turns=turns, shared=shared)
    if as_json:
        common.emit(gathered.model_dump(mode="json"))
    else:
        common.say(export_markdown.render(gathered))
    for problem in dict.fromkeys(problems):
        common.note(f"⚠ Left out: {display.line(problem)}")
    if shared:
        common.note("This export holds no private or user rules, no checks of theirs, no quotes.")
    elif private := export_private.counted(gathered, as_json=as_json):
        common.note(f"This export holds {', '.join(private)}.\n`--shared` leaves those out.")
