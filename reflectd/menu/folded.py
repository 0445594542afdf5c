"""The rows of the settings and of the clean-up, which a search of the first page finds too."""

from typing import Any

from reflectd.menu.page import Row, dim
from reflectd.seeds.freshness import FILTERS, GROUPS
from reflectd.text import display

SETTINGS: dict[str, tuple[str, tuple[str, ...]]] = {
    "agents.model": ("Model", ("opus", "sonnet", "haiku")),
    "agents.mode": ("Mode", ("interactive", "auto")),
    "agents.permissions": ("Permissions", ("read-only", "ask", "skip")),
    "menu.filter": ("Filter", tuple(FILTERS)),
    "agents.context": ("Context depth", ("0", "3", "5", "10", "20", "fork")),
}
_CLEAN_UPS = {
    "stale": "Archive the stale seeds",
    "unarchived": "Archive all seeds",
    "archived": "Purge the archived seeds",
}


def settings(values: dict[str, Any], states: list[str]) -> list[Row]:
    """`states` has each seed's freshness."""
    hidden = sum(state not in FILTERS[values["menu.filter"]] for state in states)
    notes = {"menu.filter": dim(f"({hidden} hidden)") if hidden else ""}
    return [
        (f"setting:{key}", f"🔧 {name}: {display.line(str(values[key]))}{notes.get(key, '')}")
        for key, (name, _) in SETTINGS.items()
    ]


def clean_ups(states: list[str]) -> list[Row]:
    return [
        (f"clean:{group}", f"🧹 {name}" + dim(f"({sum(map(states.count, GROUPS[group]))})"))
        for group, name in _CLEAN_UPS.items()
    ]
