"""`reflectd rule`."""

import click

from reflectd.actions import remember
from reflectd.actions.context import Context
from reflectd.actions.remember import Remembered
from reflectd.cli import common, rule_extract
from reflectd.rules import book, section
from reflectd.rules.book import Book
from reflectd.rules.section import Rule
from reflectd.seeds import inbox
from reflectd.system.errors import ReflectdError
from reflectd.text import display, named_paths


@click.group(commands=[rule_extract.extract, rule_extract.scan])
def rule() -> None:
    """Keep the rules in CLAUDE.md."""


def fields(context: Context, rules: Book, one: Rule) -> dict[str, object]:
    recurrences = rules.history(one).recurrences
    return {
        "id": one.id,
        "category": one.category,
        "text": one.text,
        "date": one.date,
        "recurrences": len(recurrences),
        "evidence": [recurrence.model_dump(mode="json") for recurrence in recurrences],
        "missing_files": named_paths.missing(one.text, context.project.root),
    }


def _tell(context: Context, done: Remembered, as_json: bool) -> None:
    rules, one = book.read(context.project, context.config), done.rule
    lines = [f"Added {one.id} to {rules.path.name}, under {one.category}."]
    if not done.is_new:
        again = f", corrected again in {display.count(done.recurrences, 'session')}"
        lines = [f"Already a rule ({one.id}){again if done.recurrences else ''}."]
    if done.replaced:
        lines.append(f"It replaces: {done.replaced.text}")
    for near in done.near:
        lines.append(f"Similar to {near.id}: {near.text}")
        lines.append(f"  To keep only the new one, run this again with --replace {near.id}")
    if done.check:
        lines.append(f"Seed {done.check.id} proposes a check in its place.")
    extra = {"new": done.is_new, "similar": [near.id for near in done.near]}
    common.report(as_json, fields(context, rules, one) | extra, *lines)


@rule.command()
@click.argument("text")
@click.option("--category", default="", help="The heading to put it under.  [default: General]")
@click.option("--replace", metavar="ID", default="", help="The rule that this one replaces.")
@click.option(
    "--same-as", metavar="ID", default="", help="Count TEXT as a recurrence of that rule."
)
@common.json_option
def add(text: str, category: str, replace: str, same_as: str, as_json: bool) -> None:
    """Add a rule: one whole sentence that says what to do, and why."""
    if replace and same_as:
        raise click.UsageError("choose --replace or --same-as, not both")
    context = Context.here()
    done = (
        remember.again(context, same_as, text)
        if same_as
        else remember.add(context, text, category, replace)
    )
    _tell(context, done, as_json)


@rule.command()
@click.argument("seed_id", metavar="SEED")
@common.json_option
def accept(seed_id: str, as_json: bool) -> None:
    """Write the rule that a seed in the inbox proposes."""
    context = Context.here()
    _tell(context, remember.accept(context, inbox.get(context.project, seed_id)), as_json)


@rule.command("list")
@common.json_option
def list_(as_json: bool) -> None:
    """List the rules, with how often each had to be corrected again."""
    context = Context.here()
    rules = book.read(context.project, context.config)
    if as_json:
        return common.emit([fields(context, rules, one) for one in rules.rules])
    if not rules.rules:
        return common.say(f"No rules in {rules.path.name} yet. /reflectd:remember proposes some.")
    rows = []
    for one in rules.rules:
        gone = named_paths.missing(one.text, context.project.root)
        text = one.text + (f"  ⚠ missing: {', '.join(gone)}" if gone else "")
        rows.append(
            (
                one.id,
                display.clip(one.category, 24),
                one.date,
                len(rules.history(one).recurrences),
                text,
            )
        )
    return common.table(("id", "category", "date", "recurred", "rule"), rows)


@rule.command()
@click.argument("rule_id", metavar="ID")
@common.needless_yes_option
@common.json_option
def forget(rule_id: str, as_json: bool) -> None:
    """Remove a rule. `undo` brings it back."""
    gone = remember.forget(Context.here(), rule_id)
    common.report(
        as_json, {"id": gone.id}, f"Removed: {gone.text}", "`reflectd rule undo` brings it back."
    )


@rule.command()
@click.option("--category", help="Only this category.")
@common.yes_option
@common.json_option
def clear(category: str | None, yes: bool, as_json: bool) -> None:
    """Remove all rules, or one category's."""
    context = Context.here()
    rules = book.read(context.project, context.config)
    name = category and section.known_category(rules.text, category)
    chosen = [
        one
        for one in rules.rules
        if category is None or one.category.casefold() == (name or "").casefold()
    ]
    if category is not None and not chosen:
        used = ", ".join(dict.fromkeys(one.category for one in rules.rules)) or "none"
        raise ReflectdError(f"no rule is under {category!r}; the categories in use are: {used}")
    counted = display.count(len(chosen), "rule")
    if chosen:
        common.confirm(f"Remove {counted} from {rules.path.name}?", yes)
        with book.editing(context.project, context.config) as rules:
            rules.remove(chosen)
    common.report(as_json, [{"id": one.id} for one in chosen], f"Removed {counted}.")


@rule.command()
@common.needless_yes_option
@common.json_option
def undo(as_json: bool) -> None:
    """Take back the last change to the rules, byte for byte."""
    context = Context.here()
    change = book.undo(context.project, context.config)
    common.report(as_json, {"undone": change.summary}, f"Undid the change that {change.summary}.")


@rule.command("follow-link")
@common.yes_option
def follow_link(yes: bool) -> None:
    """Allow a rules file that links to somewhere outside the project."""
    context = Context.here()
    target = book.locate(context.project, context.config).resolve()
    common.confirm(f"Let reflectd read and change {target}?", yes)
    book.follow_link(context.project, context.config)
    common.say(f"This project's rules are in {target}.")
