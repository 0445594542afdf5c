"""What asking for a rule comes to: a new one, a replacement, a move or a recurrence."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reflectd.rules import gate, other_projects, sameness, section
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Recurrence
from reflectd.rules.moved_check import MovedCheck
from reflectd.rules.recur import recur
from reflectd.rules.rule import Rule, Scope, scope_named
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds.record import Seed
from reflectd.text.redact import redact

Carry = Callable[[Editor, Rule, Scope], list[Path]]
"""Saves a change that takes a rule to another scope, with its checks. Returns emptied folders."""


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


def wanted_rule(
    text: str, category: str, scope: str | None, paths: Sequence[str], old: Rule | None
) -> Rule:
    model = old if old and not old.by_hand else Rule("", "", "project", Path())
    return model._replace(
        text=text,
        category=category or model.category,
        scope=scope_named(scope or model.scope),
        paths=gate.globs(paths) or model.paths,
    )


def add(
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
    replaced = old if rule.text != old.text else None
    return Remembered(rule, rule != old, rules, replaced, left=old)


def with_neighbours(done: Remembered) -> Remembered:
    """Likeness takes time, so it is worked out once the lock is free."""
    rules = done.rules
    rule = as_saved(done.rules, done.rule)
    if not done.is_new:
        return done._replace(rule=rule)
    near = tuple(other for other in rules.near(rule.text) if other != done.replaced)
    others = other_projects.with_rule(rule, rules.project) if rule.scope != "user" else []
    return done._replace(rule=rule, near=near, also_in=tuple(others))


def as_saved(rules: RuleSet, rule: Rule) -> Rule:
    return next((r for r in rules.rules if (r.id, r.file) == (rule.id, rule.file)), rule)


def save(done: Remembered, carry: Carry) -> list[Path]:
    """What belongs to a rule follows it, or its successor, into another scope."""
    left = done.left
    if left and left.scope != done.rule.scope:
        return carry(done.rules, left, done.rule.scope)
    done.rules.save()
    return []
