"""Whether a call's edits leave a file with more matches than it had."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from reflectd.checks.budget import Budget
from reflectd.checks.shell.stream_editors import ANY_TEXT
from reflectd.conversation.entries import Edit


class Change(NamedTuple):
    old: list[bytes]
    new: list[bytes]


def change(edits: Sequence[Edit], before: str | None) -> Change:
    """The whole file before and after, or only the edited pieces where it is not known."""
    if before is not None:
        before = _plain(before)
    if any(edit.old == ANY_TEXT for edit in edits):  # it may take away every match that there was
        return Change([_bytes(before or "")], [_bytes(edit.new) for edit in edits])
    after = before
    for edit in edits:
        old = _plain(edit.old)
        new = _plain(edit.new)
        if edit.cell:
            return Change([_bytes(_cell(before or "", edit.cell))], [_bytes(new)])
        if edit.whole:
            after = new
        elif after is not None and old and old in after:
            after = after.replace(old, new, -1 if edit.everywhere else 1)
        else:
            return Change([_bytes(e.old) for e in edits], [_bytes(e.new) for e in edits])
    return Change([_bytes(before or "")], [_bytes(after or "")])


def added(regex: Any, change: Change, budget: Budget) -> str | None:
    """A line with a new match, if the matches have grown in number."""
    now = _matching_lines(regex, change.new, budget)
    if not now:
        return None
    were = _matching_lines(regex, change.old, budget)
    if now.total() <= were.total():
        return None
    first_new = next(iter(now - were))
    return first_new.decode(errors="replace")


def _matching_lines(regex: Any, texts: list[bytes], budget: Budget) -> Counter[bytes]:
    lines: Counter[bytes] = Counter()
    for text in texts:
        for found in regex.finditer(text):
            budget.check()
            start = found.start()
            head = text[max(0, start - 60) : start].rpartition(b"\n")[2]
            tail = text[start : start + 200].lstrip(b"\n").partition(b"\n")[0]
            lines[head + tail] += 1
    return lines


def _cell(notebook: str, cell_id: str) -> str:
    """A cell that has no id of its own goes by its number."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for number, cell in enumerate(json.loads(notebook)["cells"]):
            if cell_id in (cell.get("id"), f"cell-{number}"):
                return "".join(cell["source"])
    return ""


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _bytes(text: str) -> bytes:
    return _plain(text).encode(errors="replace")
