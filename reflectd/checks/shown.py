"""Which checks the user has been shown, and in which version."""

from collections.abc import Iterator
from contextlib import contextmanager

from reflectd.checks import trials
from reflectd.checks.catalog import Check
from reflectd.checks.told import Shown, ToldChecks, path_of, spelled
from reflectd.checks.trials import Draft, Trial
from reflectd.store import records
from reflectd.store.projects import Project

_MOST_SESSIONS = 50


def load(project: Project, session: str) -> Shown:
    return ToldChecks.load_or_new(path_of(project)).sessions.get(session, Shown())


@contextmanager
def editing(project: Project, session: str) -> Iterator[Shown]:
    with ToldChecks.editing(path_of(project)) as known:
        one = known.sessions.pop(session, Shown())
        yield one
        known.sessions[session] = one
        known.sessions = dict(list(known.sessions.items())[-_MOST_SESSIONS:])


def version(check: Check, trial: Trial | None) -> str:
    """A line that lacked the backtest showed another version than one that has it."""
    digest = records.digest(f"({check.scope!a}, {spelled(check.definition)})")
    return digest if Draft(check, trial).is_tried else f"untried-{digest}"


def has_seen(project: Project, session: str, check: Check) -> bool:
    """What this session showed counts. If it never showed the check, any other session's does."""
    sessions = ToldChecks.load_or_new(path_of(project)).sessions
    now = version(check, trials.of(project, check))
    if here := sessions.get(session, Shown()).versions.get(check.id):
        return here == now
    return any(other.versions.get(check.id) == now for other in sessions.values())


def is_users_own(project: Project, check: Check) -> bool:
    """Whether it is a draft that no agent has touched, so that the user typed or imported it."""
    sessions = ToldChecks.load_or_new(path_of(project)).sessions
    if any(check.id in (*one.unseen, *one.versions) for one in sessions.values()):
        return False
    return not check.is_in_repository and check.scope != "user"  # which has other projects
