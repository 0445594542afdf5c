"""`reflectd export`, and `reflectd import FILE`."""

import sys
from collections import Counter
from pathlib import Path

import click

from reflectd.actions import export as exporting
from reflectd.actions import export_markdown, import_export
from reflectd.actions.context import Context
from reflectd.cli import common
from reflectd.system import limits
from reflectd.text import display

_QUICK_SEEDS = 500


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this one.")
@common.json_option
def export(everywhere: bool, as_json: bool) -> None:
    """Print the seeds, rules, checks and tasks, as Markdown or JSON.

    `reflectd import FILE` takes the JSON in, on another machine or in a new clone.
    """
    problems: list[str] = []
    gathered = exporting.gather(everywhere, problems)
    if as_json:
        common.emit(gathered.model_dump(mode="json"))
    else:
        common.say(export_markdown.render(gathered))
    for problem in dict.fromkeys(problems):
        common.note(f"⚠ Left out: {display.line(problem)}")


def import_file(name: str, others_seeds: bool, as_json: bool) -> None:
    context = Context.here()
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        content = file.read(limits.EXPORT_BYTES + 1)
    parsed = import_export.parse(content, "standard input" if name == "-" else name)
    if (seeds := sum(len(part.seeds) for part in parsed.projects)) > _QUICK_SEEDS:
        common.note(f"Going through {seeds:,} seeds. Ctrl-C takes the import back.")
    arrived = import_export.bring(context, parsed, others_seeds=others_seeds)
    counts = Counter(noun for noun, _ in arrived.brought)
    brought = ", ".join(display.count(number, noun) for noun, number in counts.items())
    whose = f" from another project, {arrived.stranger}" if arrived.stranger else ""
    before = f" {arrived.already:,} {'was' if arrived.already == 1 else 'were'} here already."
    common.report(
        as_json,
        {
            "brought": [f"{noun} {what}" for noun, what in arrived.brought],
            "left": [{"what": what, "why": why} for what, why in arrived.left],
            "already": arrived.already,
        },
        f"Brought {brought or 'nothing new'}{whose}." + (before if arrived.already else ""),
        *(f"Wrote {display.count(n, 'rule')} to {to}." for to, n in arrived.rule_files.items()),
        "Checks arrive off; see `reflectd check list`." if counts["check"] else "",
        *(f"Left {what}: {why}." for what, why in arrived.left),
    )
