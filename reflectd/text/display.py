"""Makes users' text safe to put in a row, a table or a terminal."""

import re
import unicodedata

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST = 240


def printable(text: str) -> str:
    """Keeps lines and tabs, and drops whatever a terminal would obey."""
    return _CONTROLS.sub("", _ESCAPES.sub("", text))


def line(text: str, width: int = 10_000) -> str:
    safe = text if text.isprintable() else printable(text.replace("\r", " "))
    return clip(" ".join(safe.split()), width)


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def title(text: str, columns: int) -> str:
    """As `line`, where a wide character counts twice."""
    whole = line(text, columns)
    for length in range(len(whole), 1, -1):
        short = clip(whole, length)
        if (
            len(short) + sum(unicodedata.east_asian_width(each) in "WF" for each in short)
            <= columns
        ):
            return short
    return whole


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def age(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // size)}{unit} ago"
    return "just now"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:.2f}"


def bullets(items: list[str], room: int) -> list[str]:
    """As many as fit, in order. Where there are few, each gets more room."""
    width = max(_NARROWEST, room // max(1, len(items)) - 3)
    lines = []
    for item in items:
        bullet = f"- {line(item, width)}"
        room -= len(bullet) + 1
        if room < 0:
            break
        lines.append(bullet)
    return lines


def session(session_id: str) -> str:
    """Eight characters of it. A UUID of version 7 opens with a clock, so its end tells more."""
    is_timed = len(session_id) == 36 and session_id[14] == "7"
    return line(session_id[-8:] if is_timed else session_id[:8])
