"""A bounded, redacted account of a session, for the extractor.

No tool output is in it, and each entry is one line, so nothing that the agent read can pass
for the user's word.
"""

import sys
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from reflectd.conversation.entries import Entry, not_rewound
from reflectd.text import display
from reflectd.text.redact import redact

LIMIT = 40_000
QUOTE_WIDTH = 300
# Ever tighter widths for (the user's words, the agent's words, a tool call). 0 leaves it out.
_WIDTHS = ((2000, 500, 120), (1000, 200, 0), (500, 80, 0), (300, 0, 0), (120, 0, 0))
_USER = 0
_AGENT = 1
_CALL = 2
LABELS = {
    "prompt": "USER",
    "choice": "USER, answering that question",
    "rejection": "USER, rejecting that call",
}


class Digest(NamedTuple):
    text: str
    said: list[str]
    """What the user typed. The digest numbers these from 1, and the model cites the numbers."""
    said_at: list[datetime | None]
    last: datetime | None


class _Line(NamedTuple):
    label: str
    text: str
    role: int


def digest_of(entries: Iterable[Entry]) -> Digest:
    said: list[str] = []
    lines: list[_Line] = []
    said_at: list[datetime | None] = []
    last = None
    calls: dict[str, int] = {}
    for entry in not_rewound(entries):
        last = entry.at or last
        text = ends(one_line(entry.path or entry.text), _WIDTHS[0][_USER])
        if entry.kind in ("choice", "rejection") and entry.call_id in calls:
            # However the digest is thinned, the call stays, right before the words about it.
            place = calls.pop(entry.call_id)
            call = lines[place]
            lines[place] = _Line("", "", _CALL)
            lines.append(call._replace(text=ends(call.text, 200), role=_USER))
        if entry.words and text:
            said.append(ends(text, QUOTE_WIDTH))
            said_at.append(entry.at)
            lines.append(_Line(f"[{len(said)}] {LABELS[entry.kind]}", text, _USER))
        elif entry.kind in ("rejection", "interrupt"):
            lines.append(_Line("INTERRUPTED", "", _AGENT))
        elif entry.kind == "answer" and text:
            lines.append(_Line("AGENT", text, _AGENT))
        elif entry.kind == "call":
            calls[entry.call_id] = len(lines)
            lines.append(_Line(f"CALL {display.line(entry.tool, 60)}", text, _CALL))
        elif entry.failed:
            lines.append(_Line("FAILED", "", _CALL))
    return Digest(_fit([line for line in lines if line.label]), said, said_at, last)


def _fit(lines: list[_Line]) -> str:
    for widths in _WIDTHS:
        shown = [
            f"{line.label}: {ends(line.text, widths[line.role])}".removesuffix(": ")
            for line in lines
            if widths[line.role]
        ]
        if (size := sum(len(line) + 1 for line in shown)) <= LIMIT:
            return "\n".join(shown)
    # Hundreds of prompts: the typed rejections, then an even sample from first to last.
    step = size // LIMIT * 2 + 2
    rejections = {i for i, line in enumerate(shown) if "rejecting" in line[:30]}
    kept = (s for i, s in enumerate(shown) if i % step == 0 or {i, i + 1} & rejections)
    return "\n".join(kept)[:LIMIT]


def one_line(text: str) -> str:
    return display.line(redact(text), sys.maxsize)


def ends(text: str, width: int) -> str:
    """A correction often follows a long paste, so both ends stay."""
    return text if len(text) <= width else f"{text[: width // 2]} … {text[-width // 2 :]}"
