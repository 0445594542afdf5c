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
# Ever tighter widths for (the user's words, the agent's words, a tool call). 0 leaves it out.
_WIDTHS = ((2000, 500, 120), (1000, 200, 0), (500, 80, 0), (300, 0, 0), (120, 0, 0))
_LABELS = {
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
    said_at, last = [], None
    calls: dict[str, int] = {}
    for entry in not_rewound(entries):
        last = entry.at or last
        text = _ends(display.line(redact(entry.path or entry.text), sys.maxsize), _WIDTHS[0][0])
        if entry.kind in ("choice", "rejection") and entry.call_id in calls:
            # However the digest is thinned, the call stays, right before the words about it.
            call, lines[calls[entry.call_id]] = lines[calls[entry.call_id]], _Line("", "", 2)
            del calls[entry.call_id]
            lines.append(call._replace(text=_ends(call.text, 200), role=0))
        if entry.words and text:
            said.append(_ends(text, 300))
            said_at.append(entry.at)
            lines.append(_Line(f"[{len(said)}] {_LABELS[entry.kind]}", text, 0))
        elif entry.kind in ("rejection", "interrupt"):
            lines.append(_Line("INTERRUPTED", "", 1))
        elif entry.kind == "answer" and text:
            lines.append(_Line("AGENT", text, 1))
        elif entry.kind == "call":
            calls[entry.call_id] = len(lines)
            lines.append(_Line(f"CALL {display.line(entry.tool, 60)}", text, 2))
        elif entry.failed:
            lines.append(_Line("FAILED", "", 2))
    return Digest(_fit([line for line in lines if line.label]), said, said_at, last)


def _fit(lines: list[_Line]) -> str:
    for widths in _WIDTHS:
        shown = [
            f"{line.label}: {_ends(line.text, widths[line.role])}".removesuffix(": ")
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


def _ends(text: str, width: int) -> str:
    """A correction often follows a long paste, so both ends stay."""
    return text if len(text) <= width else f"{text[: width // 2]} … {text[-width // 2 :]}"
