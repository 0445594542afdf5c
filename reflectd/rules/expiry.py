"""When the user's words go from the ledgers: once their rule cannot come back, or soon after."""

from collections.abc import Container
from datetime import UTC, datetime, timedelta

from reflectd.rules.ledger import Change, History, Ledger, Ledgers
from reflectd.store import records
from reflectd.store.projects import Project

# git can bring a line back at any time, and a last undo step stays for ever. So there is a bound.
KEPT_FOR = timedelta(days=30)


def drop_quotes(project: Project, ledgers: Ledgers) -> dict[str, History]:
    """Returns all the rules whose time is up, by id, with those of earlier calls."""
    ours, users = ledgers
    own_steps = [*ours.changes, *(step for step in users.changes if step.project == project.id)]
    expired = {}
    for rule_id, history in _missed(ours).items():
        holding = [step for step in own_steps if rule_id in step.before]
        if _expire(history, users.history.get(rule_id), holding):
            expired[rule_id] = history
    for rule_id, history in _missed(users).items():
        holding = [step for step in users.changes if rule_id in step.user_before]
        if _is_another_projects(rule_id, holding, project):
            continue
        if _expire(history, ours.history.get(rule_id), holding):
            expired[rule_id] = history
    for step in (*ours.changes, *users.changes):
        if records.now() - _time_of(step) > KEPT_FOR:
            _unquote_step(step, {*step.before, *step.user_before})
    for step in own_steps:
        _unquote_step(step, expired)
    return expired


def _expire(history: History, successor: History | None, holding: list[Change]) -> bool:
    """Takes its quotes out if they are due. Returns whether the rule has then ended everywhere."""
    if _has_moved(history, successor) or not _is_due(history, holding):
        return False
    _unquote(history)
    return successor is None or successor.is_gone


def _missed(known: Ledger) -> dict[str, History]:
    return {i: each for i, each in known.history.items() if each.is_gone or each.missed_since}


def _unquote_step(step: Change, rule_ids: Container[str]) -> None:
    for rule_id, history in (*step.before.items(), *step.user_before.items()):
        if rule_id in rule_ids:
            history.said = ""


def _has_moved(history: History, successor: History | None) -> bool:
    return successor is not None and not successor.is_gone and successor.said == history.said


def _is_another_projects(rule_id: str, holding: list[Change], project: Project) -> bool:
    """A user rule that last moved into another project. Only there is its fate known."""
    if not holding or holding[-1].project == project.id:
        return False
    last = holding[-1]
    return rule_id in last.before and not last.user_before[rule_id].is_gone


def _is_due(history: History, holding: list[Change]) -> bool:
    is_forgotten = history.state == "forgotten"
    if history.missed_since is None:
        by_a_step = is_forgotten and holding
        history.missed_since = max(map(_time_of, holding)) if by_a_step else records.now()
    if is_forgotten and not holding:
        return True
    return records.now() - history.missed_since > KEPT_FOR


def _unquote(history: History) -> None:
    history.said = ""
    for recurrence in history.recurrences:
        recurrence.evidence = ""


def _time_of(step: Change) -> datetime:
    return datetime.fromtimestamp(step.at, UTC)
