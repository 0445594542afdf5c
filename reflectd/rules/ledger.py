"""What reflectd knows of a project's rules beyond the lines in the file."""

import os
from datetime import date
from pathlib import Path

from pydantic import Field

from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record


class Recurrence(Model):
    date: date
    session: str
    evidence: str = ""


class History(Model):
    text: str
    session: str = ""
    """Where it came from. The correction that made a rule is no recurrence of it."""
    recurrences: list[Recurrence] = Field(default_factory=list)
    check_proposed: bool = False
    branch: str = ""
    """Where it was last seen, until it is found deleted there."""


class Change(Model):
    """How to take one edit back. Only the differing middle of the file is kept."""

    summary: str
    path: str
    digest: str
    start: int
    end: int
    was: str
    created: bool

    @classmethod
    def between(cls, before: str, after: str, path: Path, summary: str) -> "Change":
        start = len(os.path.commonprefix([before, after]))
        shared_end = len(os.path.commonprefix([before[start:][::-1], after[start:][::-1]]))
        return cls(
            summary=summary,
            path=str(path),
            digest=records.digest(after),
            start=start,
            end=len(after) - shared_end,
            was=before[start : len(before) - shared_end],
            created=not path.exists(),
        )


class Extracted(Model):
    offset: int = 0
    """How much of the session's transcript has been given to a model."""
    rules: int = 0


class Ledger(Record):
    history: dict[str, History] = Field(default_factory=dict)
    """Of every rule seen in the file, so that one the user deleted does not come back by itself."""
    changes: list[Change] = Field(default_factory=list)
    sessions: dict[str, Extracted] = Field(default_factory=dict)
    followed_links: list[str] = Field(default_factory=list)


def path_of(project: Project) -> Path:
    return project.data / "rules.json"


def load(project: Project) -> Ledger:
    return Ledger.load_or_new(path_of(project))
