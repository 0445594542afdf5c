"""Whether a note says again what an earlier one said."""

import re

_WORD = re.compile(r"[\w./=:-]+")
_SPECIFIC = re.compile(r"[\d_./=]")
_STEM = 5
_LEAST_SHARED = 4
_SHARE = 0.6
_FILLER = frozenset(
    {"the", "and", "are", "for", "that", "this", "with", "from", "into", "they", "its", "because"}
)


def restates(new: str, old: str) -> bool:
    """Most words are shared, and `new` has every name and number that `old` has.

    A reversal passes too, so the newer text is the one to keep.
    """
    new_words, old_words = _words(new), _words(old)
    shared = len(new_words & old_words)
    lost = any(_SPECIFIC.search(word) for word in old_words - new_words)
    enough = max(_LEAST_SHARED, _SHARE * max(len(new_words), len(old_words)))
    return shared >= enough and not lost


def _words(text: str) -> set[str]:
    words = (word.strip(".:-") for word in _WORD.findall(text.casefold()))
    return {
        word if _SPECIFIC.search(word) else word.removesuffix("s")[:_STEM]
        for word in words
        if _SPECIFIC.search(word) or (len(word) > 2 and word not in _FILLER)
    }
