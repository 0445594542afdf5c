"""The record of which checks the user has been shown, and which they have turned down."""

from pathlib import Path

from pydantic import Field

from reflectd.checks import approvals
from reflectd.checks.definition import Definition
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.system.errors import ReflectdError

_ALWAYS_SPELLED = ("says", "rule", "run", "needs", "since", "edit", "text", "unless")


class Shown(Model):
    unseen: list[str] = Field(default_factory=list)
    """The checks that were drafted since the last line."""
    being_tried: list[str] = Field(default_factory=list)
    """Those that a line showed before their backtest had finished."""
    versions: dict[str, str] = Field(default_factory=dict)
    """By id, the version that a line last showed."""
    turn: str = ""
    """The last turn that showed a draft or a proposal."""
    last: list[str] = Field(default_factory=list)
    """The drafts that it showed."""
    with_proposals: bool = True
    """Whether it showed proposals. If not, the session's last proposals are older."""

    def forget(self, ids: set[str]) -> None:
        """These are to be shown no more."""
        self.unseen = [each for each in self.unseen if each not in ids]
        self.being_tried = [each for each in self.being_tried if each not in ids]


class ToldChecks(Record):
    versions: list[tuple[str, str]] = Field(default_factory=list)
    """The repository's checks, each with a digest of its file. A version is told of only once."""
    sessions: dict[str, Shown] = Field(default_factory=dict)
    """The drafts of each session's agent."""
    turned_down: dict[str, str] = Field(default_factory=dict)
    """The checks that the user has switched off, each with the version that it then had."""


def spelled(definition: Definition | None) -> str:
    """What a version's digest is made of. A new key must not change those that are stored."""
    if definition is None:
        return "None"
    keys = dict.fromkeys([*_ALWAYS_SPELLED, *definition.given()])
    return f"Definition({', '.join(f'{key}={getattr(definition, key)!a}' for key in keys)})"


def version_of(definition: Definition | None) -> str:
    return records.digest(spelled(definition))[:16]


def turned_down(whose: Project | None) -> dict[str, str]:
    try:
        return ToldChecks.load_or_new(path_of(whose)).turned_down
    except (ReflectdError, OSError):  # `status` names it
        return {}


def path_of(project: Project | None) -> Path:
    return approvals.home(project) / "told.json"
