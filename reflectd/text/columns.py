"""Lays rows out in columns. Rich's tables take seconds over 10,000 rows."""

from rich.cells import cell_len, chop_cells

_GAP = "  "
_NARROWEST = 12


def lay_out(rows: list[list[str]], wraps: int, room: int | None) -> list[str]:
    """Only the column `wraps` gives way to fit the `room`."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    if room is not None:
        others = sum(widths) - widths[wraps] + len(_GAP) * (len(widths) - 1)
        widths[wraps] = min(widths[wraps], max(_NARROWEST, room - others))
    lines = []
    for row in rows:
        parts = [row[wraps]]
        if width(row[wraps]) > widths[wraps]:
            parts = wrap(row[wraps], widths[wraps])
        cells = list(row)
        for part in parts:
            cells[wraps] = part
            lines.append(_GAP.join(map(_padded, cells, widths)).rstrip())
            cells = [""] * len(row)
    return lines


def _padded(cell: str, room: int) -> str:
    return cell + " " * (room - width(cell))


def wrap(text: str, room: int, *, chops: bool = True) -> list[str]:
    """Between words. Without `chops` a longer word stays whole, so that a path can be copied."""
    lines: list[str] = []
    used = room
    for word in text.split():
        parts = chop_cells(word, room) if chops and width(word) > room else [word]
        for part in parts:
            if used + 1 + width(part) > room:
                lines.append(part)
                used = width(part)
            else:
                lines[-1] += f" {part}"
                used += 1 + width(part)
    return lines or [""]


def cut(text: str, room: int) -> str:
    return text if width(text) <= room else chop_cells(text, room - 1)[0].rstrip() + "…"


def width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
