"""Taking the forms of one word for the same, wherever two sentences are compared."""

_LETTERS = 6


def stem(word: str) -> str:
    """Of a word in lower case. It is crude, so that it needs no list of words for any language."""
    return word.removesuffix("s")[:_LETTERS]
