"""Whether a note says again what an earlier one said."""

import re

from reflectd.text.stemming import stem

_WORD = re.compile(r"[\w./=:-]+")
_SPECIFIC = re.compile(r"[\d_./=]")
_LEAST_SHARED = 4
_SHARE = 0.75
_FILLER = frozenset(
    {"the", "and", "are", "for", "that", "this", "with", "from", "into", "they", "its", "because"}
)


def restates(new: str, old: str) -> bool:
    """`new` has nearly all the words of `old`, and every name and number.

    A reversal passes too, so the newer text is the one to keep.
    """
    new_words = _words(new)
    old_words = _words(old)
    shared = len(new_words & old_words)
    lost = old_words - new_words
    is_enough = shared >= _LEAST_SHARED and shared > _SHARE * len(old_words)
    return is_enough and not any(map(_SPECIFIC.search, lost))


def holds(new: str, old: str) -> bool:
    """Whether `new` has every word of `old` that matters."""
    return _words(old) <= _words(new)


def _words(text: str) -> set[str]:
    found = set()
    for written in _WORD.findall(text.casefold()):
        word = written.strip(".:-")
        if _SPECIFIC.search(word):
            found.add(word)
        elif len(word) > 2 and word not in _FILLER:
            found.add(stem(word))
    return found
