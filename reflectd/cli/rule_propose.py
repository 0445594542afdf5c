"""`reflectd rule propose`. Its answer is read by the agent."""

from typing import Any

import click

from reflectd.cli import common
from reflectd.corrections import propose as proposing
from reflectd.corrections import reply
from reflectd.rules.rule import SCOPES
from reflectd.sessions.context import Context


# A rule may open with a dash, and click would find -h in any of its words.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("text")
@click.option("--said", required=True, metavar="QUOTE", help="The user's own words, exactly.")
@click.option("--category", default="", help="The heading.  [default: one that fits]")
@click.option(
    "--scope",
    type=click.Choice(SCOPES, case_sensitive=False),
    default="project",
    show_default=True,
    help="Where it would hold.",
)
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Only for these files.")
@click.option(
    "--same-as", metavar="ID_OR_WORDS", default="", help="Count a recurrence of that instruction."
)
@click.option("--replace", metavar="ID_OR_WORDS", default="", help="The one that this reverses.")
@common.json_option
def propose(text: str, said: str, as_json: bool, **options: Any) -> None:
    """Propose a rule from a correction in this session. The agent runs this; you decide."""
    if options["same_as"] and options["replace"]:
        raise click.UsageError("choose --replace or --same-as, not both")
    context = Context.here()
    done = proposing.propose(context, proposing.Reported(text, said, **options))
    fields: dict[str, object]
    if isinstance(done, proposing.Recurred):
        fields = {"seed": None, "rule": done.rule.id, "recurrences": done.times, "similar": []}
        told = reply.to_a_repeat(context, done)
    else:
        fields = {"seed": done.proposal.id, "rule": None, "similar": done.similar}
        told = reply.to_a_proposal(context, done, options["replace"])
    near = [{"id": one.id, "text": one.text} for one in done.near]
    common.report(as_json, fields | {"near": near}, told)
