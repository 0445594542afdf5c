"""How much a value looks like a secret, whatever stands before it."""

import re
from enum import IntEnum

from reflectd.text.secrets import stand_ins


class Look(IntEnum):
    NOTHING = 0
    """A placeholder, a reference, a path, a switch or a pattern."""
    WORDS = 1
    """swordfish, base64-encoded"""
    PHRASE = 2
    """correct-horse-battery-staple, Summer-2024, 83920174"""
    MIXED = 3
    """hunter2go, p@ssword"""
    RANDOM = 4
    """What a machine made."""


JUDGED_CHARACTERS = 200
_SHORTEST = 4
_SHORTEST_MIXED = 6
_SHORTEST_RANDOM = 16

_ENCODED = re.compile(r"[A-Za-z0-9+/_-][A-Za-z0-9+/=_.~:|%-]*")
_WITH_SYMBOLS = re.compile(r"(?=.*[!@#$%^&*(){}<>?\[\]])[!-~]{12,200}")
# A pattern, a variable of the shell, or a call.
_NOT_GENERATED = re.compile(r"a-[zf]|A-[ZF]|0-9|\\[swd]|^\$\{?[A-Z0-9_]+\}?$|^\w+[._][\w.]+[(\[]")
_HEX = re.compile(r"(?i)(?=[\d-]*[a-f])(?:[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3})")
_LONG_RUN = re.compile(r"[A-Za-z0-9+]{30}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![a-z])")
_UNSPEAKABLE = re.compile(
    r"(?i)^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|j[^aeious]|[^aeiounbd]j|[vw][kqxz]"
)
_TERM = re.compile(
    r"""(?ix) (?:base|b|sha|md|utf|ucs|latin|oauth|aes|rsa|[hrep]s|ed|x|pkcs|pbkdf|argon|blake|crc
    |u?int|float|bytes|uuid|ipv|v|rfc|iso|tls|ssl|http|fido|ec|gpt|python|win|ascii|nistp)\d{1,5}
    (?:id|[bdi]|url|sum|encoded|string|str)?
    | \d+(?:[a-z]|ms|min|bits?|bytes?|chars?|days?|[kmg]b|fa|password|st|nd|rd|th)?
    | [a-z]\d{1,2}[a-z]?"""
)
_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]{1,2})?")
_SEPARATORS = re.compile(r"[-–—_./:,;\s]+")
_PHRASE = re.compile(r"[a-z]+(?:-[a-z]+){3,}|\d{6,}|(?:[A-Za-z][a-z]{3,}[-_.]){1,4}\d{2,}")


def look(value: str) -> Look:
    value = value[:JUDGED_CHARACTERS]
    if len(value) < _SHORTEST or stand_ins.is_placeholder(value):
        return Look.NOTHING
    if stand_ins.is_address(value):
        return Look.NOTHING
    if is_random(value):  # before paths, for base64 can open with a slash
        return Look.RANDOM
    if is_generated(value):  # before references, for it can hold any bracket
        return Look.MIXED
    if stand_ins.is_no_value(value):
        return Look.NOTHING
    if " " in value:
        return Look.WORDS
    words = _SEPARATORS.split(value.rstrip("!?"))
    if len(value) >= _SHORTEST_MIXED and not all(map(_is_plain, words)):
        return Look.MIXED
    return Look.PHRASE if _PHRASE.fullmatch(value) else Look.WORDS


def is_random(value: str) -> bool:
    """Letters, capitals and digits take turns, and little of it can be read aloud."""
    value = value[:JUDGED_CHARACTERS].partition(",")[0]  # of a list, the first
    if len(value) < _SHORTEST_RANDOM or not _ENCODED.fullmatch(value):
        return False
    if _HEX.match(value):
        return True
    if len(_CHANGE_OF_KIND.findall(value)) < 3:
        return False
    if _LONG_RUN.search(value) and re.search("[0-9]", value):
        return True
    return _readable(value) < 0.55 * sum(map(str.isalnum, value))


def is_generated(value: str) -> bool:
    """As a password manager makes them: random, with symbols among the letters."""
    if not _WITH_SYMBOLS.fullmatch(value) or _NOT_GENERATED.search(value):
        return False
    letters = "".join(filter(str.isalnum, value))
    return len(_CHANGE_OF_KIND.findall(letters)) >= 3 and _readable(value) < 0.45 * len(letters)


def _readable(value: str) -> int:
    return sum(len(word) for word in _SYLLABLES.findall(value) if not _UNSPEAKABLE.search(word))


def _is_plain(word: str) -> bool:
    if not word or _TERM.fullmatch(word):
        return True
    if not _WORD.fullmatch(word):
        return not word.isascii() and not re.search(r"[0-9!@#$%^&*+]", word)
    is_jumbled = len(_CHANGE_OF_KIND.findall(word)) >= 2 and _readable(word) < len(word) / 2
    return not is_jumbled
