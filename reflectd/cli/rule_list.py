"""`reflectd rule list`."""

from itertools import groupby

import click

from reflectd.cli import common
from reflectd.cli.rule_options import SCOPE
from reflectd.hosts.setup import invocation
from reflectd.rules import describe, remember
from reflectd.rules.rule import SCOPES, Scope
from reflectd.sessions.context import Context
from reflectd.text import display


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the hand-written instructions.")
@click.option("--scope", type=SCOPE, help="Only this scope.")
@common.json_option
def list_(everything: bool, scope: Scope | None, as_json: bool) -> None:
    """List the rules, with how often each had to be corrected again."""
    rules = remember.rules_of(Context.here())
    listed = rules.everything if everything else rules.rules
    listed = [one for one in listed if scope in (None, one.scope)]
    if as_json:
        return common.emit(describe.fields(rules, listed))
    if not listed:
        return common.say(f"No rules yet. {invocation('remember')} proposes some.")
    remarks = dict(zip(listed, describe.warnings(rules, listed), strict=True))
    listed.sort(key=lambda one: (one.by_hand, SCOPES.index(one.scope), one.is_away))
    for number, (title, group) in enumerate(
        groupby(listed, lambda one: describe.heading(rules, one))
    ):
        if number:
            common.say()
        common.say(title)
        rows = [
            (
                one.id,
                display.clip(one.category, 16),
                one.date or f"line {one.line}",
                len(rules.history(one).recurrences),
                "  ".join([one.text, *remarks[one]]),
            )
            for one in group
        ]
        common.table(("id", "category", "date", "recurred", "rule"), rows)
    return None
