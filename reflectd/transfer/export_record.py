"""What an export holds."""

from typing import Annotated, Any

from pydantic import AwareDatetime, BeforeValidator, Field

from reflectd import __version__
from reflectd.corrections.record import State
from reflectd.rules.ledger import Recurrence
from reflectd.rules.rule import Scope
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Turn
from reflectd.store import formats, records
from reflectd.store.records import Model, Record
from reflectd.tasks.record import Task


def _upgraded(kind: str) -> BeforeValidator:
    return BeforeValidator(
        lambda one: one if isinstance(one, Record) else formats.upgraded(kind, one, f"a {kind}")
    )


class ExportedSeed(Seed):
    """A seed or a proposal. Only a proposal has a use for the fields from `state` on."""

    turns: list[Turn] = Field(default_factory=list)
    state: State | None = None
    became: str = ""
    category: str = ""
    scope: Scope = "project"
    paths: list[str] = Field(default_factory=list)
    said: str = ""


class ExportedRule(Model):
    id: str
    text: str
    scope: Scope = "project"
    paths: list[str] = Field(default_factory=list)
    date: str = ""
    category: str = ""
    said: str = ""
    recurrences: list[Recurrence] = Field(default_factory=list)


class Part(Model):
    """One project's, or what holds for the user in every project."""

    name: str = ""
    first_commits: list[str] = Field(default_factory=list)
    """By which a clone is known, whatever its folder is called."""
    rules: list[ExportedRule] = Field(default_factory=list)
    checks: list[dict[str, Any]] = Field(default_factory=list)
    seeds: list[Annotated[ExportedSeed, _upgraded("Seed")]] = Field(default_factory=list)
    tasks: list[Annotated[Task, _upgraded("Task")]] = Field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.rules or self.checks or self.seeds or self.tasks)


class Export(Record):
    reflectd: str = __version__
    exported: AwareDatetime = Field(default_factory=records.now)
    all_projects: bool = False
    projects: list[Part]
    user: Part = Field(default_factory=Part)
