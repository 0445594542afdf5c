"""When the user's words go from the ledgers: once their rule cannot come back, or soon after."""

from datetime import UTC, datetime, timedelta

from reflectd.rules.ledger import Change, History, Ledgers
from reflectd.store import records
from reflectd.store.projects import Project

# git can bring a line back at any time, and a last undo step stays for ever. So there is a bound.
KEPT_FOR = timedelta(days=30)


def drop_quotes(project: Project, ledgers: Ledgers) -> dict[str, History]:
    """Returns all the rules whose time is up, by id, with those of earlier calls."""
    ours, users = ledgers
    steps = [*ours.changes, *users.changes]
    own_steps = [step for step in steps if step.project in ("", project.id)]
    expired = {}
    for known, other in ((ours, users), (users, ours)):
        for rule_id, history in known.history.items():
            if not (history.gone or history.missed_since):
                continue
            if known is ours:
                holding = [step for step in own_steps if rule_id in step.before]
            else:
                holding = [step for step in steps if rule_id in step.user_before]
            successor = other.history.get(rule_id)
            if _has_moved(history, successor) or _is_another_projects(rule_id, holding, project):
                continue
            if _is_due(history, holding):
                _unquote(history)
                if not successor or successor.gone:
                    expired[rule_id] = history
    for step in steps:
        is_old = records.now() - _time_of(step) > KEPT_FOR
        for rule_id, history in (*step.before.items(), *step.user_before.items()):
            if is_old or (rule_id in expired and step in own_steps):
                history.said = ""
    return expired


def _has_moved(history: History, successor: History | None) -> bool:
    return successor is not None and not successor.gone and successor.said == history.said


def _is_another_projects(rule_id: str, holding: list[Change], project: Project) -> bool:
    """A user rule that last moved into another project. Only there is its fate known."""
    last = holding[-1] if holding else None
    if last is None or last.project in ("", project.id):
        return False
    return rule_id in last.before and not last.user_before[rule_id].gone


def _is_due(history: History, holding: list[Change]) -> bool:
    is_forgotten = history.gone and history.accepted is False and not history.was_taken_back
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
