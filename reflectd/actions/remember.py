"""Adding, changing and removing a rule."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reflectd.actions import archive, drop_quotes, move_checks
from reflectd.actions.context import Context
from reflectd.actions.recur import evidence as evidence
from reflectd.actions.recur import recur as recur
from reflectd.checks import switching
from reflectd.rules import changes, gate, ledger, other_projects, ruleset, sameness, section
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Recurrence
from reflectd.rules.rule import Rule, scope_named
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds.record import Seed
from reflectd.store.moved_check import MovedCheck
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact


class Remembered(NamedTuple):
    rule: Rule
    is_new: bool
    rules: Editor
    """As they stand afterwards."""
    replaced: Rule | None = None
    near: tuple[Rule, ...] = ()
    check: Seed | None = None
    also_in: tuple[str, ...] = ()
    """The other projects that have the same rule, or nearly."""
    asked: Rule | None = None
    """How a rule that was there already would have stood, where that differs."""
    left: Rule | None = None
    """The rule, or the one that it replaces, in the place from which it was taken."""

    @property
    def moved_checks(self) -> list[MovedCheck]:
        return self.rules.change.checks

    @property
    def recurrences(self) -> int:
        return len(self.rules.history(self.rule).recurrences)


def rules_of(context: Context) -> RuleSet:
    return ruleset.read(context.project, context.config, Path(context.cwd), env=context.env)


def add(
    context: Context,
    text: str,
    category: str = "",
    replace: str = "",
    session: str = "",
    *,
    scope: str | None = None,
    paths: Sequence[str] = (),
    force: bool = False,
    said: str = "",
) -> Remembered:
    """A rule that replaces another takes its category, scope and paths, unless they are given."""
    with _editing(context) as rules:
        old = rules.get(replace) if replace else None
        wanted = _wanted(rules.admitted(text, force), category, scope, paths, old)
        done = _add(rules, wanted, old, session or _session(context), said, names_scope=bool(scope))
        emptied = _save(done)
    switching.remove_if_empty(emptied)
    return _with_neighbours(done)


def accept(
    context: Context, proposal: Seed, text: str = "", scope: str | None = None
) -> Remembered:
    """Writes a proposal's rule, as it stands or as the user reworded it."""
    with _editing(context) as rules:
        done = _accept(context, rules, proposal, text, scope)
        emptied = _save(done)
        _settle(context, proposal, done)
    switching.remove_if_empty(emptied)
    return _with_neighbours(done)


def accept_all(context: Context, proposals: Sequence[Seed]) -> list[Remembered]:
    """As one step for undo. For proposals that give no rule another scope."""
    with _editing(context) as rules:
        accepted = [_accept(context, rules, proposal, "", None) for proposal in proposals]
        rules.save()
        for proposal, done in zip(proposals, accepted, strict=True):
            _settle(context, proposal, done)
    return [_with_neighbours(done) for done in accepted]


def _accept(
    context: Context, rules: Editor, proposal: Seed, text: str, scope: str | None
) -> Remembered:
    if proposal.kind != "proposal":
        raise ReflectdError(
            f"seed {proposal.id} is no proposal; write a rule with `reflectd rule add`"
        )
    old = rules.find(proposal.rule) if proposal.rule else None
    scope = scope or (None if proposal.scope == "project" else proposal.scope)
    text = rules.admitted(text or proposal.title)
    wanted = _wanted(text, proposal.category, scope, proposal.paths, old)
    session = proposal.origin.session or _session(context)
    return _add(
        rules, wanted, old, session, proposal.said, names_scope=bool(scope), is_correction=False
    )


def _settle(context: Context, proposal: Seed, done: Remembered) -> None:
    """Only once its rule is saved, so that a kill cannot lose both."""
    archive.archive(context, proposal.id, drop_quotes.ACCEPTED_AS + done.rule.id)


def _save(done: Remembered) -> list[Path]:
    """The checks follow a rule that has another scope now, or whose successor has."""
    rules, left = done.rules, done.left
    if left and left.scope != done.rule.scope:
        return move_checks.save_with_checks(rules, left, done.rule.scope)
    rules.save()
    return []


def again(context: Context, rule_id: str, evidence: str) -> Remembered:
    """The user has had to make this correction once more, in other words."""
    with _editing(context) as rules:
        rule, said = rules.get(rule_id), display.line(redact(evidence), 300)
        recurrence = Recurrence(date=date.today(), session=_session(context), evidence=said)
        return Remembered(rule, False, rules, check=recur(context.project, rules, rule, recurrence))


def edit(context: Context, rule_id: str, text: str, force: bool = False) -> Rule:
    """It keeps its id, its date and its history."""
    with _editing(context) as rules:
        rule, text = rules.get(rule_id), rules.admitted(text, force)
        if (twin := rules.same(text)) and twin.id != rule.id:
            raise ReflectdError(f"{twin.id} in {rules.shown(twin.file)} says that already")
        if text != rule.text:
            rules.reword(rule, text)
    return rules.get(rule.id)


def move(
    context: Context, rule_id: str, scope: str | None, paths: Sequence[str] | None = None
) -> Rule:
    """Within its own scope, it goes to where a new rule would."""
    with _editing(context) as rules:
        rule = rules.get(rule_id)
        globs = rule.paths if paths is None else gate.globs(paths)
        wanted = rule._replace(scope=scope_named(scope or rule.scope), paths=globs)
        rule = _copy_to_move(rules, rule, wanted)
        moved = rules.move(rule, wanted)
        emptied = move_checks.save_with_checks(rules, rule, moved.scope) if scope else []
    switching.remove_if_empty(emptied)
    return _as_saved(rules, moved)


def _copy_to_move(rules: RuleSet, rule: Rule, wanted: Rule) -> Rule:
    """A move that was killed leaves a twin. Repeating it takes out the copy in the old place."""
    place = (wanted.scope, wanted.paths)
    copies = (other for other in (rule, *rules.rules) if other.id == rule.id)
    return next((other for other in copies if (other.scope, other.paths) != place), rule)


def forget(context: Context, rule_id: str) -> Rule:
    with _editing(context) as rules:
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
    with _editing(context) as rules:
        rules.remove([rule for rule in rules.rules if (rule.id, rule.scope) in doomed])


def follow_link(context: Context, target: Path) -> None:
    with ledger.locked(context.project) as (known, _):
        known.followed_links = sorted({*known.followed_links, str(target)})


def _editing(context: Context) -> AbstractContextManager[Editor]:
    return changes.editing(context.project, context.config, Path(context.cwd), context.env)


def _session(context: Context) -> str:
    return context.caller.session or f"shell-{date.today()}"


def _wanted(
    text: str, category: str, scope: str | None, paths: Sequence[str], old: Rule | None
) -> Rule:
    model = old if old and not old.by_hand else Rule("", "", "project", Path())
    return model._replace(
        text=text,
        category=category or model.category,
        scope=scope_named(scope or model.scope),
        paths=gate.globs(paths) or model.paths,
    )


def _add(
    rules: Editor,
    wanted: Rule,
    old: Rule | None,
    session: str,
    said: str,
    *,
    names_scope: bool,
    is_correction: bool = True,
) -> Remembered:
    if old and not old.by_hand and sameness.identity(old.text) == sameness.identity(wanted.text):
        return _amend(rules, old, wanted)
    rule, is_new = rules.add(
        wanted.text,
        wanted.category,
        date.today(),
        session,
        scope=wanted.scope,
        paths=wanted.paths,
        said=said,
        force=True,  # it has passed the gate
    )
    if old and old.id != rule.id:
        if old.by_hand:
            return Remembered(rule, is_new, rules, old)
        rules.remove([old])
        rules.history(rule).replaces = redact(old.text)
        return Remembered(rule, is_new, rules, old, left=old)
    if is_new:
        return Remembered(rule, True, rules)
    if rule.is_orphan:  # no file holds it, and the user wants it in one
        placed = rule._replace(scope=wanted.scope, paths=wanted.paths or rule.paths)
        return Remembered(rules.move(rule, placed), True, rules, left=rule)
    is_elsewhere = names_scope and wanted.scope != rule.scope and not rule.by_hand
    if is_elsewhere or not rule.covers(wanted.scope, wanted.paths):
        return Remembered(rule, False, rules, asked=wanted)
    again = Recurrence(date=date.today(), session=session)
    check = recur(rules.project, rules, rule, again) if is_correction else None
    return Remembered(rule, False, rules, check=check)


def _amend(rules: Editor, old: Rule, wanted: Rule) -> Remembered:
    """A new spelling or a new place keeps the id, and so the recurrences."""
    rule = rules.reword(old, wanted.text) if wanted.text != old.text else old
    is_same_category = section.key(wanted.category) == section.key(old.category)
    if not is_same_category or (wanted.scope, wanted.paths) != (old.scope, old.paths):
        rule = rules.move(rule, wanted)
    return Remembered(rule, rule != old, rules, old if rule.text != old.text else None, left=old)


def _with_neighbours(done: Remembered) -> Remembered:
    """Likeness takes time, so it is worked out once the lock is free."""
    rules, rule = done.rules, _as_saved(done.rules, done.rule)
    if not done.is_new:
        return done._replace(rule=rule)
    near = tuple(other for other in rules.near(rule.text) if other != done.replaced)
    others = other_projects.with_rule(rule, rules.project) if rule.scope != "user" else []
    return done._replace(rule=rule, near=near, also_in=tuple(others))


def _as_saved(rules: RuleSet, rule: Rule) -> Rule:
    return next((r for r in rules.rules if (r.id, r.file) == (rule.id, rule.file)), rule)
