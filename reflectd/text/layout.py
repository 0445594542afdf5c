"""Finding words again, however they are spaced or wrapped."""

import re


def pattern(words: str) -> str:
    return r"\s+".join(map(re.escape, words.split()))
