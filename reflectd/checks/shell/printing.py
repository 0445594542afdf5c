"""What a command prints, where that text stands in the call."""

import re

from reflectd.checks.shell.simple import Expanded
from reflectd.checks.shell.wrappers import program

_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}


def printed(words: list[str], stdin: str | None) -> str | None:
    name = program(words[0])
    given = words[1:]
    if name == "tee" or (name == "cat" and given in ([], ["-"])):
        return stdin
    if name in (":", "true", "cd"):
        return ""
    if name not in ("echo", "printf") or not given or any(map(_is_computed, given)):
        return None
    return _echoed(given) if name == "echo" else _formatted(given)


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)


def _is_computed(word: str) -> bool:
    return isinstance(word, Expanded) and word.startswith(("$", "`"))


def _echoed(given: list[str]) -> str:
    if not re.fullmatch("-[neE]+", given[0]):
        return " ".join(given) + "\n"
    text = " ".join(given[1:]) + "\n"
    return unescaped(text) if "e" in given[0] else text


def _formatted(given: list[str]) -> str:
    """Values that the format has no place for come after it, a line each."""
    form, *values = given[1:] if given[0] == "--" and given[1:] else given
    rest = iter(values)
    text = re.sub(r"%[-\d.]*[sbd]", lambda _: next(rest, ""), unescaped(form))
    return text + "\n".join(rest)
