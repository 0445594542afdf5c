"""How fresh a seed is, and the groups that the lists and the clean-up make of that."""

from reflectd.config.model import Seeds
from reflectd.seeds.record import Seed

ICONS = {"fresh": "🌱", "growing": "💭", "stale": "💤", "archived": "📦"}
FILTERS = {
    "active": ("fresh", "growing"),
    "stale": ("stale",),
    "archived": ("archived",),
    "all": tuple(ICONS),
}
USUAL = ("fresh", "growing", "stale")
"""What is listed unless the user asks for something else."""
IN_THE_MENU = FILTERS | {"active": USUAL}
# What is archived or deleted in one go.
GROUPS = FILTERS | {"unarchived": USUAL}
_PROPOSAL = "📜"


def freshness(seed: Seed, settings: Seeds) -> str:
    if seed.archived:
        return "archived"
    hours = seed.age / 3600
    if hours >= settings.stale_hours and seed.can_go_stale:
        return "stale"
    return "fresh" if hours < settings.fresh_hours else "growing"


def icon(seed: Seed, state: str) -> str:
    if seed.kind == "proposal" and state != "archived":
        return _PROPOSAL
    return ICONS[state]


def place_in_a_list(state: str) -> int:
    """A key for a stable sort. An old learning is never stale, and so stands before those."""
    return {"stale": 1, "archived": 2}.get(state, 0)
