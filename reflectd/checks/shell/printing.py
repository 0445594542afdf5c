"""What a command prints, where that text stands in the call."""

import re

from reflectd.checks.shell.simple import Expanded
from reflectd.checks.shell.wrappers import program

_DIRECTIVE = re.compile(r"%[-\d.]*[sbd]")
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}


def printed(words: list[str], stdin: str | None) -> str | None:
    name = program(words[0])
    given = words[1:]
    if name == "tee" or (name == "cat" and given in ([], ["-"])):
        return stdin
    if name in (":", "true", "cd"):
        return ""
    if name == "echo":
        said = given[1:] if given and re.fullmatch("-[neE]+", given[0]) else given
        return None if _are_computed(said) else _echoed(said, given[: len(given) - len(said)])
    if name != "printf" or not given:
        return None
    form, *values = given[1:] if given[0] == "--" and given[1:] else given
    is_only_a_frame = not _DIRECTIVE.sub("", unescaped(form)).strip()
    if _are_computed([form]) or (is_only_a_frame and _are_computed(values)):
        return None
    return _formatted(form, values)


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)


def _are_computed(words: list[str]) -> bool:
    """As in `echo "$(generate)"`."""
    computed = (isinstance(word, Expanded) and word.startswith(("$", "`")) for word in words)
    return bool(words) and all(computed)


def _echoed(said: list[str], options: list[str]) -> str:
    text = " ".join(said) + "\n"
    return unescaped(text) if "e" in "".join(options) else text


def _formatted(form: str, values: list[str]) -> str:
    """Values that the format has no place for come after it, a line each."""
    rest = iter(values)
    return _DIRECTIVE.sub(lambda _: next(rest, ""), unescaped(form)) + "\n".join(rest)
