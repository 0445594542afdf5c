"""`reflectd rule propose`. Its answer is read by the agent."""

from typing import Any

import click

from reflectd.cli import common
from reflectd.corrections import propose as proposing
from reflectd.rules.rule import SCOPES
from reflectd.sessions.context import Context
from reflectd.text import display, prompts


# A rule may open with a dash, and click would find -h in any of its words.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("text")
@click.option("--said", required=True, metavar="QUOTE", help="The user's own words, exactly.")
@click.option("--category", default="", help="The heading to put it under.")
@click.option(
    "--scope",
    type=click.Choice(SCOPES, case_sensitive=False),
    default="project",
    show_default=True,
    help="Where it would hold.",
)
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Only for these files.")
@click.option("--same-as", metavar="ID", default="", help="Count a recurrence of that rule.")
@click.option("--replace", metavar="ID", default="", help="The rule that this one reverses.")
@common.json_option
def propose(text: str, said: str, as_json: bool, **options: Any) -> None:
    """Propose a rule from a correction in this session. The agent runs this; you decide."""
    if options["same_as"] and options["replace"]:
        raise click.UsageError("choose --replace or --same-as, not both")
    done = proposing.propose(Context.here(), proposing.Correction(text, said, **options))
    if isinstance(done, proposing.Recurred):
        fields: dict[str, object] = {
            "seed": None,
            "rule": done.rule.id,
            "recurrences": done.times,
            "similar": [],
        }
        return common.report(
            as_json, fields, prompts.render("prompts/recurred", rule=done.rule.text)
        )
    near = "\n".join(f"  {one}: {display.line(text, 300)}" for one, text in done.near)
    gone = prompts.render("prompts/proposed-replaces-nothing", id=options["replace"])
    return common.report(
        as_json,
        {"seed": done.proposal.id, "rule": None, "similar": [one.id for one in done.near]},
        prompts.render("prompts/proposed", id=done.proposal.id),
        gone if done.replaces_nothing else "",
        prompts.render("prompts/proposed-near", near=near) if near else "",
    )
