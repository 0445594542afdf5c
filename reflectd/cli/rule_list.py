"""`reflectd rule list`."""

from itertools import groupby

import click

from reflectd.cli import common
from reflectd.cli.rule_options import SCOPE
from reflectd.hosts.setup import invocation
from reflectd.report import first_day
from reflectd.rules import describe, remember
from reflectd.rules.rule import SCOPES, Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.sessions.context import Context
from reflectd.text import display


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the hand-written instructions.")
@click.option("--scope", type=SCOPE, help="Only this scope.")
@common.json_option
def list_(everything: bool, scope: Scope | None, as_json: bool) -> None:
    """List the rules, with how often each had to be corrected again.

    Until there is one, it lists the hand-written instructions.
    """
    rules = remember.rules_of(Context.here())
    in_scope = [one for one in rules.everything if scope in (None, one.scope)]
    listed = [one for one in in_scope if everything or not one.by_hand]
    if as_json:
        return common.emit(describe.fields(rules, listed))
    beginning = None if everything or scope else first_day.of(rules)
    if in_scope:
        _list(rules, listed or in_scope)
    elif beginning and beginning.step:
        common.say("No rules yet.")
    else:
        common.say(f"No rules yet. {invocation('remember')} proposes some.")
    if listed and (left_out := len(in_scope) - len(listed)):
        common.say(f"\n--all also lists {display.count(left_out, 'line')} that you wrote by hand.")
    if beginning and beginning.sessions:
        common.say(f"\nThis project has {first_day.history_in_words(beginning.history)}.")
    if beginning and beginning.step:
        common.say(f"{display.line(beginning.step.why)}:\n  {beginning.step.command}")
    return None


def _list(rules: RuleSet, listed: list[Rule]) -> None:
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
