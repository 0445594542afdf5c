"""What the scan has found so far. A theme becomes a proposal once it is strong enough."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import Field

from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.rules.recurrence import Recurrence
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.text import quote_marks


class Theme(Model):
    text: str
    category: str
    replaces: str = ""
    is_correction: bool = False
    """That is strong enough from one session. A request or praise has to come twice."""
    sightings: list[Recurrence] = Field(default_factory=list)
    is_settled: bool = False
    """It will not be offered again, so it keeps none of the user's words."""
    check: dict[str, Any] = Field(default_factory=dict)
    """The keys that the model gave for one."""
    was_drafted: bool = False
    rule: str = ""
    """The instruction that covers it, if one does."""
    moments: list[Recurrence] = Field(default_factory=list)
    """With `rule`: when it was asked for, even before that was written. They keep no words."""

    def settle(self) -> None:
        self.is_settled = True
        self.sightings = []


class Progress(Record):
    """Saved after each request, so that a scan goes on where it stopped."""

    themes: dict[str, Theme] = Field(default_factory=dict)

    def by_frequency(self) -> list[tuple[str, Theme]]:
        return sorted(self.themes.items(), key=lambda item: -len(item[1].sightings))


def path_of(project: Project) -> Path:
    return project.data / "scan.json"


def settle(project: Project, gone_rules: Collection[str]) -> None:
    """Those whose proposal was deleted, or whose wording is that of a rule gone for good."""
    if not path_of(project).exists():
        return
    proposals = storage.remembered(project)
    with Progress.editing(path_of(project)) as progress:
        for spelling, theme in progress.themes.items():
            if spelling in gone_rules or _is_deleted(spelling, theme, proposals):
                theme.settle()


def _is_deleted(spelling: str, theme: Theme, proposals: list[Proposal]) -> bool:
    """What rests on the same words as a proposal that was turned down is never offered."""
    if its_own := next((one for one in proposals if one.says(spelling)), None):
        return its_own.is_deleted
    if not theme.sightings:
        return False
    first = theme.sightings[0]
    words = (first.session, quote_marks.mark_of(first.evidence))
    return any(one.is_deleted and (one.origin.session, one.mark) == words for one in proposals)
