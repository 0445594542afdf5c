"""Which module knows each kind of row, and each page."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from reflectd.menu import keys
from reflectd.menu.page import Choice, Page
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState

if TYPE_CHECKING:
    from rich.text import Text

_MODULES = {
    "edit": "draft",
    "enhance": "draft",
    "keep": "draft",
    "result": "jobs",
    "running": "jobs",
    "failed": "jobs",
    "original": "jobs",
    "seed": "seeds",
    "proposal": "proposals",
    "rule": "rules",
    "check": "checks",
    "setting": "settings",
    "clean": "clean_up",
}
_PAGES = {
    "rules": "The rules of this project, your private ones and those for all your projects, and "
    "the checks that enforce them.",
    "seeds": "The seeds of every project, to search, paste, edit or archive.",
    "settings": "The agents' model, mode, permissions and context, and which seeds are listed.",
    "clean_up": "Archive the stale seeds, or all of them, or delete the archived ones.",
}


class Topic(Protocol):
    def page(self, menu: MenuState) -> Page:
        """Only for those in `_PAGES`."""

    def preview(self, menu: MenuState, row: Choice) -> "tuple[str, str | Text]":
        """The keys that work on the row, and what it is about."""

    def act(self, menu: MenuState, picker: Picker, choice: Choice) -> str | None:
        """Returns a line for the menu to show, or None to go back to the prompt."""


def page(menu: MenuState) -> Page:
    return _load(menu.page).page(menu)


def preview(menu: MenuState, row: Choice) -> "tuple[str, str | Text]":
    if row.kind == "page":
        return "enter open", _PAGES[row.subject]
    return _load(_MODULES[row.kind]).preview(menu, row)


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    if choice.key == keys.KEEP_DRAFT:
        choice = Choice(keys.ENTER, "keep:")
    elif choice.key == keys.TAKE_RESULT:
        choice = Choice(keys.ENTER, choice.row if choice.kind == "result" else "result:")
    if choice.kind == "page" and choice.key == keys.ENTER:
        menu.page, menu.cursor = choice.subject, f"page:{menu.page}"
    return _load(_MODULES[choice.kind]).act(menu, picker, choice) if choice.kind in _MODULES else ""


def _load(name: str) -> Topic:
    return cast(Topic, import_module(f"{__package__}.{name}"))
