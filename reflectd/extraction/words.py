"""The user's own words in several sessions, for one request of a scan."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from reflectd.conversation.entries import Entry, not_rewound
from reflectd.extraction.digest import LABELS, QUOTE_WIDTH, ends, one_line
from reflectd.text import display

REQUEST_BYTES = 100_000
# A long message is most often a paste. The narrower widths are for a session that would not fit.
_WIDTHS = (800, 300, 120)
_CALL_WIDTH = 120
_FRAME_BYTES = 40


class Line(NamedTuple):
    label: str
    text: str
    at: datetime | None
    call: str = ""
    """What it answers or rejects."""

    @property
    def size(self) -> int:
        return len(f"{self.text}{self.call}".encode(errors="replace")) + _FRAME_BYTES

    @property
    def quote(self) -> str:
        return ends(self.text, QUOTE_WIDTH)


def of_session(entries: Iterable[Entry]) -> list[Line]:
    """They fit in one request."""
    lines = _lines(entries)
    for width in _WIDTHS:
        lines = [line._replace(text=ends(line.text, width)) for line in lines]
        if size(lines) <= REQUEST_BYTES:
            return lines
    return lines[:: size(lines) // REQUEST_BYTES + 1]


def size(lines: Iterable[Line]) -> int:
    return sum(line.size for line in lines)


def numbered(sessions: Iterable[list[Line]]) -> str:
    """The numbers run on from one session to the next."""
    rows = []
    number = 0
    for place, lines in enumerate(sessions, 1):
        rows.append(f"SESSION {place}")
        for line in lines:
            number += 1
            rows += [f"CALL {line.call}"] if line.call else []
            rows.append(f"[{number}] {line.label}: {line.text}")
    return "\n".join(rows)


def _lines(entries: Iterable[Entry]) -> list[Line]:
    calls: dict[str, Entry] = {}
    lines: dict[str, Line] = {}
    for entry in not_rewound(entries):
        if entry.kind == "call":
            calls[entry.call_id] = entry
        elif entry.words and (text := one_line(entry.words)):
            call = calls.get(entry.call_id) if entry.kind != "prompt" else None
            lines.setdefault(text, Line(LABELS[entry.kind], text, entry.at, _about(call)))
    return list(lines.values())


def _about(call: Entry | None) -> str:
    if call is None:
        return ""
    return f"{display.line(call.tool, 60)}: {ends(one_line(call.path or call.text), _CALL_WIDTH)}"
