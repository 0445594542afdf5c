"""Draws what the preview says about a row."""

import io

from rich.console import Console, RenderableType
from rich.text import Text

from reflectd.menu import topics
from reflectd.menu.page import Choice
from reflectd.menu.state import MenuState
from reflectd.text import display

_MOST_CHARACTERS = 4000
_SCROLL_MARK = len(" 10/100│")


def render(menu: MenuState, row: Choice, columns: int) -> str:
    keys, body = topics.preview(menu, row)
    if isinstance(body, str):
        body = display.clip(body, _MOST_CHARACTERS)
    return drawn(columns, Text(_in_lines(keys, columns - _SCROLL_MARK), "cyan"), "", body)


def drawn(columns: int, *parts: RenderableType) -> str:
    output = io.StringIO()
    console = Console(file=output, width=max(20, columns - 1), force_terminal=True)
    texts = (Text(display.printable(part)) if isinstance(part, str) else part for part in parts)
    for text in texts:
        console.print(text)
    return output.getvalue()


def _in_lines(keys: str, width: int) -> str:
    """A key stays on one line with what it does."""
    first, *others = keys.split(" · ")
    lines = [first]
    for key in others:
        if len(lines[-1]) + len(key) + 3 <= width:
            lines[-1] += f" · {key}"
        else:
            lines.append(key)
    return "\n".join(lines)
