"""Which checks the user has been shown, and in which version."""

from collections.abc import Iterator
from contextlib import contextmanager

from reflectd.checks.catalog import Check
from reflectd.checks.told import Shown, ToldChecks, path_of, spelled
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


def version(check: Check) -> str:
    return records.digest(f"({check.scope!a}, {spelled(check.definition)})")


def has_seen(project: Project, session: str, check: Check) -> bool:
    """What this session showed counts. If it never showed the check, any other session's does.

    The user has also seen a draft that no agent has touched, for they typed or imported it.
    """
    sessions = ToldChecks.load_or_new(path_of(project)).sessions
    if here := sessions.get(session, Shown()).versions.get(check.id):
        return here == version(check)
    others = [one for one in sessions.values() if check.id in (*one.unseen, *one.versions)]
    if not others:
        return not check.is_in_repository and check.scope != "user"  # which has other projects
    return any(other.versions.get(check.id) == version(check) for other in others)
