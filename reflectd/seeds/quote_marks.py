"""Knowing a quote again without keeping it."""

import re
import unicodedata

from reflectd.store import records


def of(quote: str) -> str:
    """Its length and its hash. Empty for no quote."""
    letters = _letters(quote)
    return f"{len(letters)}:{_hash(letters)}" if letters else ""


def occurs(mark: str, message: str) -> bool:
    length, _, wanted = mark.partition(":")
    if not length.isdecimal():
        return False
    letters, size = _letters(message), int(length)
    starts = range(len(letters) - size + 1)
    return any(_hash(letters[start : start + size]) == wanted for start in starts)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _hash(letters: str) -> str:
    return records.digest(letters)[:16]
