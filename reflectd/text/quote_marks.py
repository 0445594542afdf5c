"""Knowing a quote again without keeping it."""

import hashlib
import re
import unicodedata
from bisect import bisect_left


def mark_of(quote: str) -> str:
    """Its length and its hash. Empty for no quote."""
    letters = _letters(quote)
    return f"{len(letters)}:{_hash(letters)}" if letters else ""


def find(mark: str, message: str) -> str:
    """The quote as the message has it, from its first letter to its last. Empty if it has none."""
    length, _, wanted = mark.partition(":")
    if not length.isdecimal():
        return ""
    letters = _letters(message)
    size = int(length)
    for start in range(len(letters) - size + 1):
        if _hash(letters[start : start + size]) == wanted:
            return message[_place(message, start + 1) - 1 : _place(message, start + size)]
    return ""


def _place(message: str, letters: int) -> int:
    """The length of the shortest opening of the message that has so many letters."""
    return bisect_left(range(len(message)), letters, key=lambda end: len(_letters(message[:end])))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _hash(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:16]
