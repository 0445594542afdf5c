"""`reflectd rule`."""

from itertools import groupby
from pathlib import Path

import click

from reflectd.actions import describe_rules, keep, remember
from reflectd.actions.context import Context
from reflectd.actions.remember import Remembered
from reflectd.cli import common, rule_extract, rule_propose
from reflectd.rules import ruleset
from reflectd.rules import undo as undoing
from reflectd.rules.rule import SCOPES, Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import inbox
from reflectd.text import display

SCOPE = click.Choice(SCOPES, case_sensitive=False)
_SCOPES_HELP = "The team's file, you alone in this project, or you in every project."
path_option = click.option(
    "--path", "paths", metavar="GLOB", multiple=True, help="Only for these files. Repeatable."
)
_force_option = click.option("--force", is_flag=True, help="Take any text but a secret.")


@click.group(commands=[rule_extract.extract, rule_extract.scan, rule_propose.propose])
def rule() -> None:
    """Keep the rules that every session is told."""


def _tell(done: Remembered, as_json: bool) -> None:
    common.report(as_json, _fields(done), *describe_rules.remembered(done))


def _fields(done: Remembered) -> dict[str, object]:
    extra = {
        "new": done.is_new,
        "similar": [near.id for near in done.near],
        "also_in": done.also_in,
    }
    [fields] = describe_rules.fields(done.rules, [done.rule])
    return fields | extra


@rule.command()
@click.argument("text")
@click.option("--category", default="", help="The heading to put it under.  [default: General]")
@click.option("--scope", type=SCOPE, help=f"{_SCOPES_HELP}  [default: project]")
@path_option
@click.option("--replace", metavar="ID", default="", help="The rule that this one replaces.")
@click.option(
    "--same-as", metavar="ID", default="", help="Count TEXT as a recurrence of that rule."
)
@_force_option
@common.json_option
def add(
    text: str,
    category: str,
    scope: Scope | None,
    paths: tuple[str, ...],
    replace: str,
    same_as: str,
    force: bool,
    as_json: bool,
) -> None:
    """Add a rule: one whole sentence that says what to do, and why."""
    if replace and same_as:
        raise click.UsageError("choose --replace or --same-as, not both")
    context = Context.here()
    if same_as:
        return _tell(remember.again(context, same_as, text), as_json)
    done = remember.add(context, text, category, replace, scope=scope, paths=paths, force=force)
    return _tell(done, as_json)


@rule.command()
@click.argument("seed_id", metavar="[SEED]", required=False)
@click.option("--scope", type=SCOPE, help=f"{_SCOPES_HELP}  [default: as proposed]")
@common.json_option
def accept(seed_id: str | None, scope: Scope | None, as_json: bool) -> None:
    """Write the rule that a seed in the inbox proposes.

    With no SEED, in a session, it writes those that the session showed last.
    """
    context = Context.here()
    if seed_id is not None:
        done = remember.accept(context, inbox.get(context.project, seed_id), scope=scope)
        return _tell(done, as_json)
    kept = keep.keep(context, [], scope)
    lines = (line for done in kept for line in describe_rules.remembered(done))
    return common.report(as_json, [_fields(done) for done in kept], *lines)


@rule.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the hand-written instructions.")
@click.option("--scope", type=SCOPE, help="Only this scope.")
@common.json_option
def list_(everything: bool, scope: Scope | None, as_json: bool) -> None:
    """List the rules, with how often each had to be corrected again."""
    rules = remember.rules_of(Context.here())
    listed = rules.everything if everything else rules.rules
    listed = [one for one in listed if scope in (None, one.scope)]
    if as_json:
        return common.emit(describe_rules.fields(rules, listed))
    if not listed:
        return common.say("No rules yet. /reflectd:remember proposes some.")
    remarks = dict(zip(listed, describe_rules.warnings(rules, listed), strict=True))
    listed.sort(key=lambda one: (one.by_hand, SCOPES.index(one.scope), one.is_away))
    for number, (title, group) in enumerate(groupby(listed, lambda one: _title(rules, one))):
        common.say("\n" * bool(number) + title)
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


def _title(rules: RuleSet, one: Rule) -> str:
    about = [one.scope, *(["written by hand"] if one.by_hand else [])]
    if one.is_away:
        about.append("not merged here yet, so sent in the start note")
    if one.paths:
        about.append(f"for {', '.join(one.paths)}")
    return f"{rules.shown(one.file)} ({'; '.join(about)})"


@rule.command()
@click.argument("rule_id", metavar="ID")
@click.argument("text")
@_force_option
@common.json_option
def edit(rule_id: str, text: str, force: bool, as_json: bool) -> None:
    """Reword a rule. It keeps its id, its date and its history."""
    context = Context.here()
    one = remember.edit(context, rule_id, text, force)
    rules = remember.rules_of(context)
    [fields] = describe_rules.fields(rules, [one])
    common.report(as_json, fields, f"{one.id} in {rules.shown(one.file)} now says: {one.text}")


@rule.command()
@click.argument("rule_id", metavar="ID")
@click.option("--scope", type=SCOPE, help=_SCOPES_HELP)
@click.option("--path", "paths", metavar="GLOB", multiple=True, help="Its files; '**' for all.")
@common.json_option
def move(rule_id: str, scope: Scope | None, paths: tuple[str, ...], as_json: bool) -> None:
    """Give a rule another scope, or other paths. It keeps its id and its history."""
    if not (scope or paths):
        raise click.UsageError("say where to, with --scope or --path")
    context = Context.here()
    moved = remember.move(context, rule_id, scope, paths or None)
    rules = remember.rules_of(context)
    [fields] = describe_rules.fields(rules, [moved])
    common.report(as_json, fields, *describe_rules.moved(rules, moved))


@rule.command()
@click.argument("rule_id", metavar="ID")
@common.needless_yes_option
@common.json_option
def forget(rule_id: str, as_json: bool) -> None:
    """Remove a rule. `undo` brings it back."""
    context = Context.here()
    gone = remember.forget(context, rule_id)
    rules = ruleset.peek(context.project, context.config, Path(context.cwd))
    fields = {"id": gone.id, "scope": gone.scope, "file": gone.file}
    common.report(as_json, fields, *describe_rules.forgotten(rules, gone))


@rule.command()
@click.option("--category", help="Only this category.")
@click.option("--scope", type=SCOPE, default="project", show_default=True, help="Which rules.")
@common.yes_option
@common.json_option
def clear(category: str | None, scope: Scope, yes: bool, as_json: bool) -> None:
    """Remove all the rules of a scope, or one category's."""
    context = Context.here()
    rules = remember.rules_of(context)
    chosen = remember.to_clear(rules, scope, category)
    what = display.count(len(chosen), "rule")
    if chosen:
        what += f" from {', '.join(dict.fromkeys(rules.shown(one.file) for one in chosen))}"
        common.confirm(f"Remove {what}?", yes)
        remember.clear(context, chosen)
    common.report(as_json, [{"id": one.id} for one in chosen], f"Removed {what}.")


@rule.command()
@click.option("--scope", type=SCOPE, help="Only in this scope; for user, made from any project.")
@common.needless_yes_option
@common.json_option
def undo(scope: Scope | None, as_json: bool) -> None:
    """Take back the last change to the rules made from this project, byte for byte."""
    context = Context.here()
    summary, files = undoing.last(context.project, context.config, scope)
    rules = ruleset.peek(context.project, context.config, None)
    where = f", in {' and '.join(map(rules.shown, files))}" if files else ""
    fields = {"undone": summary, "files": files}
    common.report(as_json, fields, f"Undid the change that {summary}{where}.")


@rule.command("follow-link")
@common.yes_option
def follow_link(yes: bool) -> None:
    """Allow a rules file that links to somewhere outside the project."""
    context = Context.here()
    rules = ruleset.peek(context.project, context.config, Path(context.cwd))
    links = [s.path for s in rules.files if not rules.sources.is_trusted(s.path)]
    path = rules.path if rules.path in links or not links else links[0]
    target = path.resolve()
    common.confirm(f"Let reflectd read and change {target}?", yes)
    remember.follow_link(context, target)
    common.say(f"This project's rules are in {target}.")
