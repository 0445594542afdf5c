"""Just enough of a seed to list it, and its freshness. Loads without pydantic, for the menu."""

import time
from typing import NamedTuple

KINDS = ("observation", "learning", "proposal")
ICONS = {"fresh": "🌱", "growing": "💭", "stale": "💤", "archived": "📦"}
FILTERS = {
    "active": ("fresh", "growing"),
    "stale": ("stale",),
    "archived": ("archived",),
    "all": tuple(ICONS),
}
# What is archived or deleted in one go.
GROUPS = FILTERS | {"unarchived": ("fresh", "growing", "stale")}


class Card(NamedTuple):
    id: str
    kind: str
    title: str
    rationale: str
    tended: float
    archived: bool
    expansions: int
    watched: list[str]
    """The anchored files whose next edit the user should hear of."""
    can_go_stale: bool

    def freshness(self, now: float, fresh_hours: float, stale_hours: float) -> str:
        hours = (now - self.tended) / 3600
        if self.archived:
            return "archived"
        if hours >= stale_hours and self.can_go_stale:
            return "stale"
        return "fresh" if hours < fresh_hours else "growing"

    @property
    def gist(self) -> str:
        if self.rationale.startswith(self.title.rstrip("…")):
            return self.rationale
        return ": ".join(filter(None, (self.title, self.rationale)))

    @property
    def age(self) -> float:
        return time.time() - self.tended
