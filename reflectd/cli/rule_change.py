"""`reflectd rule edit`, `move`, `forget`, `clear` and `undo`."""

from pathlib import Path

import click

from reflectd.checks import describe_moves, follow_rule
from reflectd.cli import common
from reflectd.cli.rule_options import SCOPE, SCOPES_HELP, force_option
from reflectd.corrections import storage
from reflectd.rules import describe, remember, ruleset
from reflectd.rules.rule import Scope
from reflectd.sessions.context import Context
from reflectd.text import display


@click.command()
@click.argument("rule_id", metavar="ID")
@click.argument("text")
@force_option
@common.json_option
def edit(rule_id: str, text: str, force: bool, as_json: bool) -> None:
    """Reword a rule. It keeps its id, its date and its history."""
    context = Context.here()
    rule_id = storage.rule_id(context.project, rule_id)
    one = remember.edit(context, rule_id, text, force)
    rules = remember.rules_of(context)
    [fields] = describe.fields(rules, [one])
    common.report(as_json, fields, f"{one.id} in {rules.shown(one.file)} now says: {one.text}")


@click.command()
@click.argument("rule_id", metavar="ID")
@click.option("--scope", type=SCOPE, help=SCOPES_HELP)
@click.option("--path", "paths", metavar="GLOB", multiple=True, help="Its files; '**' for all.")
@common.json_option
def move(rule_id: str, scope: Scope | None, paths: tuple[str, ...], as_json: bool) -> None:
    """Give a rule another scope, or other paths. It keeps its id, its history and its checks."""
    if not (scope or paths):
        raise click.UsageError("say where to, with --scope or --path")
    context = Context.here()
    rule_id = storage.rule_id(context.project, rule_id)
    moved = remember.move(
        context, rule_id, scope, paths or None, carry=follow_rule.save_with_checks
    )
    rules = remember.rules_of(context)
    [fields] = describe.fields(rules, [moved])
    fields["moved_checks"] = describe_moves.fields(describe_moves.last_of(rules, moved))
    common.report(as_json, fields, *describe_moves.moved(rules, moved))


@click.command()
@click.argument("rule_id", metavar="ID")
@common.needless_yes_option
@common.json_option
def forget(rule_id: str, as_json: bool) -> None:
    """Forget a rule. `undo` brings it back."""
    context = Context.here()
    rule_id = storage.rule_id(context.project, rule_id)
    gone = remember.forget(context, rule_id)
    rules = ruleset.peek(context.project, context.config, Path(context.cwd))
    fields = {"id": gone.id, "scope": gone.scope, "file": gone.file}
    common.report(as_json, fields, *describe.forgotten(rules, gone))


@click.command()
@click.option("--category", help="Only this category.")
@click.option("--scope", type=SCOPE, default="project", show_default=True, help="Which rules.")
@common.yes_option
@common.json_option
def clear(category: str | None, scope: Scope, yes: bool, as_json: bool) -> None:
    """Forget all the rules of a scope, or one category's."""
    context = Context.here()
    rules = remember.rules_of(context)
    chosen = remember.to_clear(rules, scope, category)
    what = display.count(len(chosen), "rule")
    if chosen:
        what += f" from {', '.join(dict.fromkeys(rules.shown(one.file) for one in chosen))}"
        common.confirm(f"Forget {what}?", yes)
        remember.clear(context, chosen)
    common.report(as_json, [{"id": one.id} for one in chosen], f"Forgot {what}.")


@click.command()
@click.option("--scope", type=SCOPE, help="Only in this scope; for user, made from any project.")
@common.needless_yes_option
@common.json_option
def undo(scope: Scope | None, as_json: bool) -> None:
    """Take back the last change to the rules made from this project, byte for byte."""
    context = Context.here()
    undone = follow_rule.undo(context, scope)
    rules = ruleset.peek(context.project, context.config, None)
    where = f", in {' and '.join(map(rules.shown, undone.files))}" if undone.files else ""
    checks = describe_moves.fields(undone.checks)
    common.report(
        as_json,
        {"undone": undone.summary, "files": undone.files, "moved_checks": checks},
        f"Undid the change that {undone.summary}{where}.",
        *describe_moves.lines(undone.rules, undone.checks),
    )
