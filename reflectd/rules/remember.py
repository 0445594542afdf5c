"""Adding, changing and removing a rule."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path

from reflectd.rules import adding, changes, gate, ledger, ruleset, section
from reflectd.rules.adding import Carry, Remembered
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Recurrence
from reflectd.rules.recur import recur
from reflectd.rules.rule import Rule, scope_named
from reflectd.rules.ruleset import RuleSet
from reflectd.sessions.context import Context
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact


def rules_of(context: Context) -> RuleSet:
    return ruleset.read(context.project, context.config, Path(context.cwd), env=context.env)


def add(
    context: Context,
    text: str,
    category: str = "",
    replace: str = "",
    session: str = "",
    *,
    carry: Carry,
    scope: str | None = None,
    paths: Sequence[str] = (),
    force: bool = False,
    said: str = "",
) -> Remembered:
    """A rule that replaces another takes its category, scope and paths, unless they are given."""
    with editing(context) as rules:
        old = rules.get(replace) if replace else None
        wanted = adding.wanted_rule(rules.admitted(text, force), category, scope, paths, old)
        done = adding.add(
            rules, wanted, old, session or session_of(context), said, names_scope=bool(scope)
        )
        emptied = adding.save(done, carry)
    files.remove_if_empty(emptied)
    return adding.with_neighbours(done)


def add_plain(context: Context, text: str) -> Rule:
    """A project rule that replaces none, so no check has to follow it."""
    with editing(context) as rules:
        wanted = adding.wanted_rule(rules.admitted(text), "", None, (), None)
        done = adding.add(rules, wanted, None, session_of(context), "", names_scope=False)
    return done.rule


def again(context: Context, rule_id: str, evidence: str) -> Remembered:
    """The user has had to make this correction once more, in other words."""
    with editing(context) as rules:
        rule = rules.get(rule_id)
        said = display.line(redact(evidence), 300)
        recurrence = Recurrence(date=date.today(), session=session_of(context), evidence=said)
        return Remembered(rule, False, rules, check=recur(context.project, rules, rule, recurrence))


def edit(context: Context, rule_id: str, text: str, force: bool = False) -> Rule:
    """It keeps its id, its date and its history."""
    with editing(context) as rules:
        rule = rules.get(rule_id)
        text = rules.admitted(text, force)
        if (twin := rules.same(text)) and twin.id != rule.id:
            raise ReflectdError(f"{twin.id} in {rules.shown(twin.file)} says that already")
        if text != rule.text:
            rules.reword(rule, text)
    return rules.get(rule.id)


def move(
    context: Context,
    rule_id: str,
    scope: str | None,
    paths: Sequence[str] | None = None,
    *,
    carry: Carry,
) -> Rule:
    """Within its own scope, it goes to where a new rule would."""
    with editing(context) as rules:
        rule = rules.get(rule_id)
        globs = rule.paths if paths is None else gate.globs(paths)
        wanted = rule._replace(scope=scope_named(scope or rule.scope), paths=globs)
        rule = _copy_to_move(rules, rule, wanted)
        moved = rules.move(rule, wanted)
        emptied = carry(rules, rule, moved.scope) if scope else []
    files.remove_if_empty(emptied)
    return adding.as_saved(rules, moved)


def _copy_to_move(rules: RuleSet, rule: Rule, wanted: Rule) -> Rule:
    """A move that was killed leaves a twin. Repeating it takes out the copy in the old place."""
    place = (wanted.scope, wanted.paths)
    copies = (other for other in (rule, *rules.rules) if other.id == rule.id)
    return next((other for other in copies if (other.scope, other.paths) != place), rule)


def forget(context: Context, rule_id: str) -> Rule:
    with editing(context) as rules:
        rule = rules.get(rule_id)
        rules.remove([rule])
    return rule


def to_clear(rules: RuleSet, scope: str, category: str | None) -> list[Rule]:
    in_scope = [rule for rule in rules.rules if rule.scope == scope]
    chosen = [
        rule
        for rule in in_scope
        if category is None or section.key(rule.category) == section.key(category)
    ]
    if category is not None and not chosen:
        used = ", ".join(dict.fromkeys(rule.category for rule in in_scope)) or "none"
        raise ReflectdError(f"no rule is under {category!r}; the categories in use are: {used}")
    return chosen


def clear(context: Context, chosen: list[Rule]) -> None:
    """Only those that the user was asked about, whatever has been added since."""
    doomed = {(rule.id, rule.scope) for rule in chosen}
    with editing(context) as rules:
        rules.remove([rule for rule in rules.rules if (rule.id, rule.scope) in doomed])


def follow_link(context: Context, target: Path) -> None:
    with ledger.locked(context.project) as (known, _):
        known.followed_links = sorted({*known.followed_links, str(target)})


def editing(context: Context) -> AbstractContextManager[Editor]:
    return changes.editing(context.project, context.config, Path(context.cwd), context.env)


def session_of(context: Context) -> str:
    return context.caller.session or f"shell-{date.today()}"
