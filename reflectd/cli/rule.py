"""`reflectd rule`."""

from contextlib import suppress
from pathlib import Path

import click

from reflectd.checks import describe_moves, follow_rule
from reflectd.cli import common, rule_change, rule_extract, rule_list, rule_propose, rule_scan
from reflectd.cli.rule_options import SCOPE, SCOPES_HELP, force_option, path_option
from reflectd.corrections import accept as accepting
from reflectd.corrections import drop_quotes, inbox, keep, storage
from reflectd.corrections.describe import checks_left_alone
from reflectd.corrections.record import Proposal
from reflectd.rules import describe, remember, ruleset
from reflectd.rules.adding import Remembered
from reflectd.rules.rule import Scope
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError


@click.group(
    commands=[
        *(rule_change.edit, rule_change.move, rule_change.forget, rule_change.clear),
        *(rule_change.undo, rule_list.list_),
        *(rule_extract.extract, rule_scan.scan, rule_propose.propose),
    ]
)
def rule() -> None:
    """Add, list and forget the rules that every session is told."""


@rule.result_callback()
def _drop_old_quotes(_: object) -> None:
    """The daemon does this too, but rules are also kept without it."""
    if click.get_current_context().invoked_subcommand != "propose":  # an agent waits for that
        with suppress(ReflectdError, OSError):  # the command has worked, and the next tries again
            drop_quotes.sweep(Context.here().project)


def _tell(done: Remembered, as_json: bool) -> None:
    common.report(as_json, _fields(done), *describe_moves.remembered(done))


def _fields(done: Remembered) -> dict[str, object]:
    extra = {
        "new": done.is_new,
        "similar": [near.id for near in done.near],
        "also_in": done.also_in,
        "moved_checks": describe_moves.fields(done.moved_checks),
    }
    [fields] = describe.fields(done.rules, [done.rule])
    return fields | extra


@rule.command()
@click.argument("text")
@click.option("--category", default="", help="The heading to put it under.  [default: General]")
@click.option("--scope", type=SCOPE, help=f"{SCOPES_HELP}  [default: project]")
@path_option
@click.option("--replace", metavar="ID", default="", help="The rule that this one replaces.")
@click.option(
    "--same-as", metavar="ID", default="", help="Count TEXT as a recurrence of that rule."
)
@force_option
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
    replace = storage.rule_id(context.project, replace)
    same_as = storage.rule_id(context.project, same_as)
    if same_as:
        return _tell(remember.again(context, same_as, text), as_json)
    done = remember.add(
        context,
        text,
        category,
        replace,
        scope=scope,
        paths=paths,
        force=force,
        carry=follow_rule.save_with_checks,
    )
    return _tell(done, as_json)


@rule.command()
@click.argument("seed_id", metavar="[SEED]", required=False)
@click.option("--scope", type=SCOPE, help=f"{SCOPES_HELP}  [default: as proposed]")
@common.json_option
def accept(seed_id: str | None, scope: Scope | None, as_json: bool) -> None:
    """Keep a proposal: write its rule.

    With no SEED, in a session, it writes those that the session showed last. A check that was
    drafted with the rule stays off.
    """
    context = Context.here()
    if seed_id is not None:
        seed = inbox.get(context.project, seed_id)
        if not isinstance(seed, Proposal):
            raise ReflectdError(
                f"seed {seed.id} is no proposal; write a rule with `reflectd rule add`"
            )
        done = accepting.accept(context, seed, scope=scope)
        return common.report(as_json, _fields(done), *_accepted(done))
    kept = keep.last_proposals(context, scope)
    lines = (line for done in kept for line in _accepted(done))
    return common.report(as_json, [_fields(done) for done in kept], *lines)


def _accepted(done: Remembered) -> list[str]:
    return [*describe_moves.remembered(done), *checks_left_alone(done)]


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
