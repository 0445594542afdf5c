"""What the menu's server answers."""

import threading

from reflectd.menu.page import Choice
from reflectd.menu.serving import Request
from reflectd.menu.state import MenuState
from reflectd.text import failures

_one_preview = threading.Lock()


def answer(menu: MenuState, request: Request) -> bytes:
    if request.what != "rows":
        drawn = _preview(menu, request.what, request.subject, request.columns)
        return drawn.encode(errors="replace")
    return menu.shown.lines_to_search if request.subject.strip() else menu.shown.lines


def _preview(menu: MenuState, what: str, row: str, columns: int) -> str:
    try:
        with _one_preview:
            from reflectd.menu import preview  # with every topic; see `loop._act`

            if what == "facts":
                return preview.drawn(columns, menu.facts)
            return preview.render(menu, Choice("", row), columns)
    except Exception as error:
        return failures.explain(error)
