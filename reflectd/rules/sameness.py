"""When two rules are one.

A reversal scores higher on fuzzy measures than a paraphrase does, so likeness is only ever
shown to a person, and never drops a rule.
"""

import re
import unicodedata
from functools import lru_cache

from reflectd.store import records
from reflectd.text.stemming import stem

NEAR = 0.6
_LEAST_SHARED = 2
# Scripts that are written without spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\s{UNSPACED}]+)")
_REASON = re.compile(r" (?:because|since|so that|as (?:it|they|that|the|we)) ")
_FILLER = re.compile(
    "an?|the|to|of|in|on|at|by|for|with|and|or|is|are|be|it|its|as|do|dont|not|never|always|must"
)


def normalise(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    plain = re.sub(r"[`\"'‘’“”]|,(?= )|⏎", "", plain)
    return " ".join(plain.split()).rstrip(".!。 ")


def identity(text: str) -> str:
    return records.digest(normalise(text))[:8]


def likeness(one: str, other: str) -> float:
    """The share of words in common, with the reasons or without. A long path is one word."""
    return max(map(_share, _gist(one), _gist(other)))


def _share(mine: set[str], theirs: set[str]) -> float:
    shared = len(mine & theirs)
    if shared < _LEAST_SHARED:
        return 0
    return 2 * shared / (len(mine) + len(theirs))


def is_near(one: str, other: str) -> bool:
    return likeness(one, other) >= NEAR


@lru_cache(maxsize=4)
def _gist(text: str) -> tuple[set[str], set[str]]:
    """The stems of the whole sentence, and of what comes before its reason."""
    plain = normalise(text)
    return stems(plain), stems(without_reason(plain))


def without_reason(plain: str) -> str:
    return _REASON.split(plain, 1)[0]


def stems(plain: str) -> set[str]:
    """Of a normalised text."""
    found = set()
    for pair, spaced in set(_WORD.findall(plain)):
        word = (pair or spaced).strip(".,;:!?()*_")
        if word and not _FILLER.fullmatch(word):
            found.add(stem(word) if word.isalpha() else word)
    return found
