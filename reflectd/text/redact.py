"""Removes secrets from text. `secrets` finds them, and what the user has cleared stays."""

import re
from collections.abc import Callable
from itertools import count

from reflectd.text import secrets
from reflectd.text.secrets import cleared

MARK = re.compile(r"\[redacted-\d{1,9}\]")


def redact(text: str) -> str:
    return _replace(text, lambda _: "[redacted]")


def suspects(text: str) -> list[str]:
    """What `redact` would remove."""
    return [text[start:end] for start, end in _spans(text)]


def has_secret(text: str) -> bool:
    return bool(suspects(text))


def mask(text: str) -> tuple[str, dict[str, str]]:
    """Redacts with numbered marks, and returns what each mark stands for."""
    hidden: dict[str, str] = {}
    typed = set(MARK.findall(text))
    numbered = (f"[redacted-{number}]" for number in count(1))
    names = (name for name in numbered if name not in typed)

    def mark(secret: str) -> str:
        name = next(names)
        hidden[name] = unmask(secret, hidden)
        return name

    return _replace(text, mark), hidden


def unmask(text: str, hidden: dict[str, str]) -> str:
    return MARK.sub(lambda mark: hidden.get(mark[0], mark[0]), text)


def _replace(text: str, mark: Callable[[str], str]) -> str:
    # Transcripts and arguments can hold half a surrogate pair, which no file can.
    text = text.encode(errors="replace").decode()
    # Taking one secret out can uncover another that it was glued to.
    while (changed := _replace_once(text, mark)) != text:
        text = changed
    return text


def _replace_once(text: str, mark: Callable[[str], str]) -> str:
    pieces = []
    position = 0
    for start, end in _spans(text):
        pieces += [text[position:start], mark(text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _spans(text: str) -> list[secrets.Span]:
    return [(start, end) for start, end in secrets.spans(text) if not cleared.has(text[start:end])]
