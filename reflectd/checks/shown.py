"""Which drafted checks each session's user has seen, and in which version."""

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


class ShownChecks(Record):
    sessions: dict[str, Shown] = Field(default_factory=dict)


def load(project: Project, session: str) -> Shown:
    return ShownChecks.load_or_new(_path(project)).sessions.get(session, Shown())


@contextmanager
def editing(project: Project, session: str) -> Iterator[Shown]:
    with ShownChecks.editing(_path(project)) as known:
        one = known.sessions.pop(session, Shown())
        yield one
        known.sessions = dict([*known.sessions.items(), (session, one)][-_MOST_SESSIONS:])


def version(check: Check) -> str:
    return records.digest(ascii((check.scope, check.definition)))


def has_seen(project: Project, session: str, check: Check) -> bool:
    """What this session showed counts. If it never showed the check, any other session's does."""
    sessions = ShownChecks.load_or_new(_path(project)).sessions
    if here := sessions.get(session, Shown()).versions.get(check.id):
        return here == version(check)
    return any(other.versions.get(check.id) == version(check) for other in sessions.values())


def _path(project: Project) -> Path:
    return approvals.home(project) / "shown.json"
