"""What the scan has found so far. A theme becomes a proposal once it is strong enough."""

from pathlib import Path

from pydantic import Field

from reflectd.rules.recurrence import Recurrence
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record


class Theme(Model):
    text: str
    category: str
    replaces: str = ""
    is_correction: bool = False
    """That is strong enough from one session. Praise has to come twice."""
    sightings: list[Recurrence] = Field(default_factory=list)
    is_settled: bool = False
    """It will not be offered again, so it keeps none of the user's words."""

    def settle(self) -> None:
        self.is_settled, self.sightings = True, []


class Progress(Record):
    """Saved after each session, so that a scan goes on where it stopped."""

    read: dict[str, int] = Field(default_factory=dict)
    """Offsets from format 1, which had no bookmarks."""
    themes: dict[str, Theme] = Field(default_factory=dict)

    def by_frequency(self) -> list[tuple[str, Theme]]:
        newest_first = reversed(self.themes.items())
        return sorted(newest_first, key=lambda item: -len(item[1].sightings))


def path_of(project: Project) -> Path:
    return project.data / "scan.json"
