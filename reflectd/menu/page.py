"""What the menu shows at one time, and what the user picks from it."""

from collections.abc import Callable, Sequence
from functools import cached_property

Row = tuple[str, str]
"""KIND:SUBJECT, which says what it does, and its label."""


class Page:
    def __init__(
        self,
        keys: Sequence[str],
        rows: list[Row],
        notes: Sequence[str] = (),
        search: Callable[[], list[Row]] | None = None,
    ) -> None:
        """`search` gives the rows to look among, where that is more than the page shows."""
        self.keys = keys
        self.rows = rows
        self.notes = notes
        self._search = search

    def position_of(self, wanted: str, otherwise: int) -> int:
        return next((n for n, (row, _) in enumerate(self.rows) if row == wanted), otherwise)

    @cached_property
    def lines(self) -> bytes:
        return as_lines(self.rows)

    @cached_property
    def lines_to_search(self) -> bytes:
        return as_lines(self._search()) if self._search else self.lines


class Choice:
    def __init__(self, key: str, row: str) -> None:
        self.key = key
        self.row = row
        self.kind, _, self.subject = row.partition(":")


def as_lines(rows: list[Row]) -> bytes:
    return "".join([f"{key}\t{label}\n" for key, label in rows]).encode(errors="replace")


def dim(note: object) -> str:
    return f" \x1b[2m{note}\x1b[0m"
