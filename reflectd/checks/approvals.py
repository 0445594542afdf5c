"""The copies that the user has approved. Only these are ever enforced.

They lie in the data folder, where neither a pull nor a clone can reach. `project` is None for the
user's own checks, which hold in every project.
"""

from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from reflectd.checks import definition
from reflectd.checks.definition import Definition
from reflectd.store.projects import Project
from reflectd.store.records import Record, now
from reflectd.system import paths
from reflectd.system.errors import ReflectdError

Scope = Literal["project", "private", "user"]


class Approval(Record):
    scope: Scope
    keys: dict[str, Any]
    rule_text: str = ""
    """What its rule said at the time, or nothing if there was no such rule."""
    worktree: str = ""
    """Where a project's check was approved. Until it is committed, its file is only there."""
    at: AwareDatetime = Field(default_factory=now)


def home(project: Project | None) -> Path:
    """The folder of all that is kept about checks."""
    data = project.data if project else paths.data()
    return data / "checks"


def folder(project: Project | None) -> Path:
    return home(project) / "on"


def path_of(project: Project | None, check_id: str) -> Path:
    return folder(project) / f"{check_id}.json"


def ids(project: Project | None) -> list[str]:
    return sorted(path.stem for path in folder(project).glob("*.json"))


def load(project: Project | None, check_id: str) -> tuple[Approval, Definition]:
    path = path_of(project, check_id)
    approval = Approval.load(path)
    try:
        return approval, definition.from_keys(approval.keys)
    except definition.Refused as error:
        raise ReflectdError(f"{path}: {error}") from None
