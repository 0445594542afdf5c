"""Archiving or deleting many seeds at once."""

from reflectd.corrections import inbox, tend
from reflectd.menu import folded, keys
from reflectd.menu.page import Choice, Page
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.text import display

_ABOUT = {
    "stale": "Archives the observations that have gone stale. A search still finds them.",
    "unarchived": "Archives every seed in this project. A search still finds them.",
    "archived": "Deletes this project's archived seeds for good, after asking.",
}


def page(menu: MenuState) -> Page:
    states = [found.freshness for found in inbox.search([menu.project])]
    return Page(["Clean up: enter do it · esc back"], folded.clean_ups(states))


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    return "enter do it", _ABOUT[row.subject]


def act(menu: MenuState, picker: Picker, choice: Choice) -> str:
    if choice.key != keys.ENTER:
        return ""
    group = choice.subject
    if not (ids := tend.ids_in(menu.project, group)):
        return "There are none."
    counted = display.count(len(ids), "seed")
    if group == "archived":
        if not picker.confirm(f"Delete {counted} for good?", "Delete them"):
            return ""
        tend.delete(menu.project, *ids)
        return f"Deleted {counted}."
    if group == "unarchived" and not picker.confirm(f"Archive {counted}?", "Archive them"):
        return ""
    tend.archive(menu.project, ids)
    return f"Archived {counted}."
