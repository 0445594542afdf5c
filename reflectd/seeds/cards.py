"""Freshness, and just enough of each seed to list it. Loads without pydantic, for the menu."""

import re
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.store.projects import Project
from reflectd.system import files

ICONS = {"fresh": "🌱", "growing": "💭", "stale": "💤", "archived": "📦"}
FILTERS = {
    "active": ("fresh", "growing"),
    "stale": ("stale",),
    "archived": ("archived",),
    "all": tuple(ICONS),
}
_ID = re.compile("[0-9a-f]+")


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
    lasting: bool = False

    def freshness(self, now: float, fresh_hours: float, stale_hours: float) -> str:
        hours = (now - self.tended) / 3600
        if self.archived:
            return "archived"
        # A learning or a proposal waits for a decision, however long that takes.
        if hours >= stale_hours and self.kind == "observation" and not self.lasting:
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


def folder(project: Project) -> Path:
    return project.data / "seeds"


def of(record: dict[str, Any]) -> Card:
    return Card(
        record["id"],
        record["kind"],
        record["title"].strip(),
        record["rationale"].strip(),
        datetime.fromisoformat(record["renewed"] or record["created"]).timestamp(),
        record["archived"] is not None,
        len(record["expansions"]),
        [] if record["mentioned"] else [anchor["path"] for anchor in record["anchors"]],
        record.get("lasting", False),
    )


def read(project: Project) -> list[Card]:
    """Freshest first, the archived last. `status` names the files that are skipped here."""
    cards = []
    for record in files.peek_all(folder(project)):
        try:
            if record["format"] == 1 and _ID.fullmatch(record["id"]):
                cards.append(of(record))
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
    return sorted(cards, key=lambda card: (card.archived, -card.tended))


def waiting(project: Project, kind: str) -> list[Card]:
    return [card for card in read(project) if card.kind == kind and not card.archived]


def count(project: Project, fresh_hours: float, stale_hours: float) -> Counter[str]:
    """By freshness."""
    now = time.time()
    return Counter(card.freshness(now, fresh_hours, stale_hours) for card in read(project))
