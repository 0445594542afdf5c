"""A rule's checks go wherever it goes, and come back with `rule undo`."""

from collections.abc import Iterator
from pathlib import Path

from reflectd.checks import catalog, change_scope, drafts
from reflectd.checks.catalog import Check
from reflectd.checks.change_scope import Move
from reflectd.rules import sameness
from reflectd.rules import undo as undoing
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Change
from reflectd.rules.moved_check import MovedCheck
from reflectd.rules.rule import Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.rules.undo import Undone
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files


def save_with_checks(rules: Editor, rule: Rule, scope: Scope) -> list[Path]:
    """Saves a change in which `rule`, or the rule that replaces it, has gone to `scope`.

    Returns the folders to remove, if they are empty once the whole change stands.
    """
    # A rule can stand in two scopes. The copy that stays keeps its checks.
    staying = {scope} | {other.scope for other in rules.rules if other.id == rule.id}
    with drafts.lock():
        known = _listed(rules.project)
        leaving = [c for c in known if c.scope not in staying and _belongs(c, rule, rules)]
        moves: list[Move] = []
        for check in leaving:
            planned = {move.record.id for move in moves}
            moves.append(_plan(rules, check, scope, "", known, planned))
        rules.change.checks = [move.record for move in moves]
        rules.save()
        emptied = []
        for move in moves:
            emptied += change_scope.carry_out(rules.project, move, rules.sources.site.env)
        return emptied


def undo(context: Context, scope: Scope | None) -> Undone:
    emptied: list[Path] = []

    def take_back(rules: RuleSet, change: Change) -> list[MovedCheck]:
        moved = []
        with drafts.lock():
            for check, back_to, name in _to_take_back(rules, change):
                move = _plan(rules, check, back_to, name, _listed(rules.project), set())
                emptied.extend(change_scope.carry_out(rules.project, move, context.env))
                moved.append(move.record)
        return moved

    undone = undoing.last(context.project, context.config, scope, take_back)
    files.remove_if_empty(emptied)
    return undone


def _to_take_back(rules: RuleSet, change: Change) -> Iterator[tuple[Check, Scope, str]]:
    """Those that the change moved, and those that the moved rule has got since."""
    if not rules.project.root.is_dir():
        return
    moved = {(record.id, record.scope): record for record in change.checks}
    touched = change.before.keys() | change.user_before.keys()
    back = [rule for rule in rules.rules if rule.id in touched]
    for check in _listed(rules.project):
        owners = [rule for rule in back if _belongs(check, rule, rules)]
        has_left = check.scope in change.scopes and all(r.scope != check.scope for r in owners)
        if record := moved.get((check.id, check.scope)):
            yield check, record.was_scope, record.was_id
        elif owners and has_left:
            yield check, owners[0].scope, ""


def _plan(
    rules: RuleSet,
    check: Check,
    scope: Scope,
    name: str,
    known: list[Check],
    planned: set[str],
) -> Move:
    earlier = _last_move_from_the_team(rules, check)
    name = name or _name_in(scope, check, earlier)
    others = [other for other in known if other != check and not _is_twin(other, check, scope)]
    taken = planned | {other.id for other in others}
    if scope == "user":
        elsewhere = [other for other in projects.known() if other.id != rules.project.id]
        taken |= drafts.names_in(elsewhere)
    return change_scope.plan(rules.project, check, scope, drafts.first_free(name, taken), earlier)


def _name_in(scope: Scope, check: Check, earlier: MovedCheck | None) -> str:
    bare = check.id.removeprefix(drafts.OWN_PREFIX)
    if scope != "project":
        return drafts.OWN_PREFIX + bare
    return earlier.was_id if earlier else bare


def _listed(project: Project) -> list[Check]:
    """A move to or from `user` that was cut short leaves one name twice, which the list flags."""
    found = []
    for check in catalog.listed(project):
        if check.scope == "private" and check.id == check.file.name:
            check = catalog.read(check._replace(id=check.file.stem, problem=""))
        found.append(check)
    return found


def _belongs(check: Check, rule: Rule, rules: RuleSet) -> bool:
    if check.rule == rule.id or check.rule in rules.history(rule).spellings:
        return True
    # On another machine a rule that was reworded has another id, and its sentence still finds it.
    sentences = filter(None, (rule.text, rules.history(rule).replaces))
    is_same = sameness.identity(check.says) in map(sameness.identity, sentences)
    return is_same and rules.find(check.rule) is None


def _is_twin(other: Check, check: Check, scope: Scope) -> bool:
    """A copy that is there already, after a kill or a checkout, and has nothing of its own."""
    if other.scope != scope or other.definition is None:
        return False
    if other.approved and check.approved and other.approved != check.approved:
        return False
    return other.definition in (check.definition, check.approved)


def _last_move_from_the_team(rules: RuleSet, check: Check) -> MovedCheck | None:
    steps = sorted([*rules.ledger.changes, *rules.users.changes], key=lambda step: -step.at)
    moves = (move for step in steps if step.project == rules.project.id for move in step.checks)
    its_own = (move for move in moves if (move.id, move.rule) == (check.id, check.rule))
    return next((move for move in its_own if move.was_scope == "project"), None)
