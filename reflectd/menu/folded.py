"""The rows of the settings and of the clean-up, which a search of the first page finds too."""

from reflectd.config import raw
from reflectd.config.model import Config
from reflectd.menu.page import Row, dim
from reflectd.seeds.freshness import GROUPS, IN_THE_MENU
from reflectd.text import display

SETTINGS: dict[str, tuple[str, tuple[str, ...]]] = {
    "agents.model": ("Model", ("opus", "sonnet", "haiku")),
    "agents.mode": ("Mode", ("interactive", "auto")),
    "agents.permissions": ("Permissions", ("read-only", "ask", "skip")),
    "menu.filter": ("Filter", tuple(IN_THE_MENU)),
    "agents.context": ("Context depth", ("0", "3", "5", "10", "20", "fork")),
}
_CLEAN_UPS = {
    "stale": "Archive the stale seeds",
    "unarchived": "Archive all seeds",
    "archived": "Delete the archived seeds",
}


def value_of(config: Config, key: str) -> str:
    return str(raw.flatten(config.model_dump())[key])


def settings(config: Config, states: list[str]) -> list[Row]:
    """`states` has each seed's freshness."""
    hidden = sum(state not in IN_THE_MENU[config.menu.filter] for state in states)
    rows = []
    for key, (name, _) in SETTINGS.items():
        label = f"🔧 {name}: {display.line(value_of(config, key))}"
        if key == "menu.filter" and hidden:
            label += dim(f"({hidden} hidden)")
        rows.append((f"setting:{key}", label))
    return rows


def clean_ups(states: list[str]) -> list[Row]:
    rows = []
    for group, name in _CLEAN_UPS.items():
        number = sum(state in GROUPS[group] for state in states)
        rows.append((f"clean:{group}", f"🧹 {name}" + dim(f"({number})")))
    return rows
