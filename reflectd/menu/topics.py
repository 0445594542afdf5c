"""Which module knows each kind of row, and each page."""

from collections.abc import Callable
from typing import Protocol

from rich.console import RenderableType

from reflectd.menu import (
    checks,
    clean_up,
    draft,
    jobs,
    keys,
    proposals,
    results,
    rules,
    seeds,
    settings,
)
from reflectd.menu.page import Choice, Page
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState


class Topic(Protocol):
    def preview(self, menu: MenuState, row: Choice) -> tuple[str, RenderableType]:
        """The keys that work on the row, and what it is about."""

    def act(self, menu: MenuState, picker: Picker, choice: Choice) -> str | None:
        """Returns a line for the menu to show, or None to go back to the prompt."""


_TOPICS: dict[str, Topic] = {
    "edit": draft,
    "enhance": draft,
    "keep": draft,
    "result": results,
    "aside": results,
    "running": jobs,
    "failed": jobs,
    "original": results,
    "seed": seeds,
    "proposal": proposals,
    "rule": rules,
    "check": checks,
    "setting": settings,
    "clean": clean_up,
}
_PAGES: dict[str, Callable[[MenuState], Page]] = {
    "rules": rules.page,
    "seeds": seeds.page,
    "settings": settings.page,
    "clean_up": clean_up.page,
}
_ABOUT_PAGES = {
    "rules": "The rules of this project, your private ones and those for all your projects, and "
    "the checks that enforce them.",
    "seeds": "The seeds of every project, to search, paste, edit or archive.",
    "settings": "The agents' model, mode, permissions and context, and which seeds are listed.",
    "clean_up": "Archive the stale seeds, or all of them, or delete the archived ones.",
}


def page(menu: MenuState) -> Page:
    return _PAGES[menu.page](menu)


def preview(menu: MenuState, row: Choice) -> tuple[str, RenderableType]:
    if row.kind == "page":
        return "enter open", _ABOUT_PAGES[row.subject]
    return _TOPICS[row.kind].preview(menu, row)


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    if choice.key == keys.KEEP_DRAFT:
        choice = Choice(keys.ENTER, "keep:")
    elif choice.key == keys.TAKE_RESULT:
        choice = Choice(keys.ENTER, choice.row if choice.kind in ("result", "aside") else "result:")
    elif choice.key == keys.ENHANCE_DRAFT:
        choice = Choice(choice.key, "enhance:")
    elif choice.key == keys.TAKE_BACK:
        choice = Choice(choice.key, "result:")
    if choice.kind == "page" and choice.key == keys.ENTER:
        menu.cursor = f"page:{menu.page}"  # for the way back
        menu.page = choice.subject
    if choice.kind not in _TOPICS:
        return ""
    return _TOPICS[choice.kind].act(menu, picker, choice)
