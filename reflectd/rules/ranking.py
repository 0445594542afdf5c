"""Ordering sentences by their nearness to another. It decides nothing; a reader judges."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from reflectd.rules import sameness

_COMMON = re.compile(
    r"\b(?:i|we|you|your|our|my|me|us|that|this|these|those|there|here|they|them|because|since|so"
    r"|but|if|when|then|than|from|into|instead|rather|any|all|each|every|only|just|again|please"
    r"|no|use|uses|using|should|has|have|had|was|were|does|did|will|would|can|why|what|how)\b"
)
_INSIDE_NAMES = re.compile(r"[/._:=*()-]+")
_OPENING = 4
_ASIDE = 0.5


def terms(text: str) -> set[str]:
    """Stems, also of the parts of a name. A word's opening ties "lint" to "linter"."""
    plain = _COMMON.sub(" ", sameness.normalise(text))
    found = sameness.stems(f"{plain} {_INSIDE_NAMES.sub(' ', plain)}")
    return found | {f"{word[:_OPENING]}…" for word in found if word.isalpha()}


def nearest_first(sentences: Sequence[str], text: str, aside: str = "") -> list[int]:
    """Their positions. A rare word counts for more, and a word of `aside` for half."""
    each = [terms(sentence) for sentence in sentences]
    frequency = Counter(term for found in each for term in found)
    weights = dict.fromkeys(terms(aside), _ASIDE) | dict.fromkeys(terms(text), 1.0)

    def nearness(position: int) -> float:
        shared = sorted(each[position] & weights.keys())
        total = sum(weights[term] * math.log(1 + len(each) / frequency[term]) for term in shared)
        return total / math.sqrt(len(each[position]) or 1)

    return sorted(range(len(each)), key=nearness, reverse=True)
