"""Knowing a quote again without keeping it."""

import hashlib
import re
import unicodedata
from bisect import bisect_left


def mark_of(quote: str) -> str:
    """Its length and its hash. Empty for no quote."""
    bare = letters(quote)
    return f"{len(bare)}:{_hash(bare)}" if bare else ""


def find(mark: str, message: str) -> str:
    """The quote as the message has it, from its first letter to its last. Empty if it has none."""
    length, _, wanted = mark.partition(":")
    if not length.isdecimal():
        return ""
    bare = letters(message)
    size = int(length)
    for start in range(len(bare) - size + 1):
        if _hash(bare[start : start + size]) == wanted:
            return message[slice(*span(message, start, size))]
    return ""


def span(message: str, start: int, size: int) -> tuple[int, int]:
    """Where that run of its `letters` stands in the message."""
    return _place(message, start + 1) - 1, _place(message, start + size)


def letters(text: str) -> str:
    """And digits. Case, spacing and marks change on the way through a model and a shell."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _place(message: str, number: int) -> int:
    """The length of the shortest opening of the message that has so many letters."""
    return bisect_left(range(len(message)), number, key=lambda end: len(letters(message[:end])))


def _hash(bare: str) -> str:
    return hashlib.sha256(bare.encode()).hexdigest()[:16]
