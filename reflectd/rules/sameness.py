"""When two rules are one.

A reversal scores higher on fuzzy measures than a paraphrase does, so likeness is only ever
shown to a person, and never drops a rule.
"""

import re
import unicodedata
from difflib import SequenceMatcher

from reflectd.store import records

_NEAR = 0.7


def normalise(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    plain = re.sub(r"[`\"'‘’“”]|,(?= )", "", plain)
    return " ".join(plain.split()).rstrip(".!。 ")


def identity(text: str) -> str:
    return records.digest(normalise(text))[:8]


def is_near(one: str, other: str) -> bool:
    one, other = normalise(one), normalise(other)
    words, other_words = set(one.split()), set(other.split())
    shared = len(words & other_words) / max(1, len(words | other_words))
    return shared >= _NEAR or SequenceMatcher(None, one, other, autojunk=False).ratio() >= _NEAR
