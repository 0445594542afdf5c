"""`reflectd import FILE`."""

import sys
from pathlib import Path

import click

from reflectd.cli import common, import_views
from reflectd.rules import ruleset
from reflectd.sessions.context import Context
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.transfer import import_choice, import_export, import_plan
from reflectd.transfer.import_choice import Chosen
from reflectd.transfer.import_plan import New

_QUICK_SEEDS = 500
_ANSWERS = click.Choice(["y", "yes", "p", "n", "no"], case_sensitive=False)


def run(name: str, *, others_seeds: bool, yes: bool, as_json: bool) -> None:
    context = Context.here()
    is_attended = common.is_attended() and name != "-"
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        content = file.read(limits.EXPORT_BYTES + 1)
    export = import_choice.parse(content, "standard input" if name == "-" else name)
    chosen = import_choice.choose(context.project, export, others_seeds=others_seeds)
    agreed = yes or (is_attended and _agrees(context, chosen))
    if len(chosen.seeds) > _QUICK_SEEDS:
        common.note(f"Going through {len(chosen.seeds):,} seeds. Ctrl-C takes the import back.")
    arrived = import_export.bring(context, chosen, agreed=agreed)
    lines = import_views.outcome(arrived, chosen.stranger)
    common.report(as_json, import_views.fields(arrived), *lines)


def _agrees(context: Context, chosen: Chosen) -> bool:
    """False where the new rules are only to be proposed. A no ends the command."""
    rules = ruleset.peek(context.project, context.config, None)
    new = [one for one in import_plan.standings(rules, chosen.rules) if isinstance(one, New)]
    others = import_export.for_sessions(context.project, chosen)
    if not new and not others:
        return False
    common.note("\n".join(import_views.listing(new, others, chosen.stranger)))
    question = "Add them? y: yes   p: only propose the rules   n: import nothing"
    try:
        answer = click.prompt(
            f"\n{question}\n[y/p/N]",
            default="n",
            type=_ANSWERS,
            show_choices=False,
            show_default=False,
            err=True,
        )
    except click.Abort:
        common.note("")
        answer = "n"
    if answer in ("n", "no"):
        raise ReflectdError("nothing was changed")
    return bool(answer != "p")
