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
# What is archived or deleted in one go.
GROUPS = FILTERS | {"unarchived": ("fresh", "growing", "stale")}


def freshness(seed: Seed, settings: Seeds) -> str:
    if seed.archived:
        return "archived"
    hours = seed.age / 3600
    if hours >= settings.stale_hours and seed.can_go_stale:
        return "stale"
    return "fresh" if hours < settings.fresh_hours else "growing"
