"""Which checks the user has been shown, and in which version."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import Field

from reflectd.checks import approvals
from reflectd.checks.catalog import Check
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record

_MOST_SESSIONS = 50


class Shown(Model):
    unseen: list[str] = Field(default_factory=list)
    """The checks that were drafted since the last line."""
    versions: dict[str, str] = Field(default_factory=dict)
    """By id, the version that a line last showed."""
    turn: str = ""
    """The last turn that showed a draft or a proposal."""
    last: list[str] = Field(default_factory=list)
    """The drafts that it showed."""
    with_proposals: bool = True
    """Whether it showed proposals. If not, the session's last proposals are older."""


class ToldChecks(Record):
    versions: list[tuple[str, str]] = Field(default_factory=list)
    """The repository's checks, each with a digest of its file. A version is told of only once."""
    sessions: dict[str, Shown] = Field(default_factory=dict)
    """The drafts of each session's agent."""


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
    return records.digest(ascii((check.scope, check.definition)))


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


def path_of(project: Project) -> Path:
    return approvals.home(project) / "told.json"
