"""When two rules are one.

A reversal scores higher on fuzzy measures than a paraphrase does, so likeness is only ever
shown to a person, and never drops a rule.
"""

import re
import unicodedata
from functools import lru_cache

from reflectd.store import records

NEAR = 0.6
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
    return max(
        2 * shared / (len(mine) + len(theirs)) if (shared := len(mine & theirs)) > 1 else 0
        for mine, theirs in zip(_gist(one), _gist(other), strict=True)
    )


def is_near(one: str, other: str) -> bool:
    return likeness(one, other) >= NEAR


@lru_cache(maxsize=4)
def _gist(text: str) -> tuple[set[str], set[str]]:
    plain = normalise(text)
    return _stems(plain), _stems(_REASON.split(plain, 1)[0])


def _stems(plain: str) -> set[str]:
    words = {(pair or word).strip(".,;:!?()*_") for pair, word in set(_WORD.findall(plain))}
    return {
        word.removesuffix("s")[:6] if word.isalpha() else word
        for word in words
        if word and not _FILLER.fullmatch(word)
    }
