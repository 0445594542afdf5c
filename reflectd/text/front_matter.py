"""The `paths:` front matter by which an instruction file applies to some files only."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

_OPENING = re.compile(r"\ufeff?---[ \t]*\r?\n(?=[\w-]++:|#)")
_CLOSING = re.compile(r"(?m)^---[ \t]*\r?$")
_PATHS = re.compile(r"(?m)^paths:(.*)((?:\n(?:[ \t#-].*|\r?(?=\n)))*)")
_VALUE = re.compile(r""""(?:\\.|[^"\\])*+"|'[^']*+'|#.*|[^\s,](?:\{[^{}]*+\}|[^,#])*+""")
_GLOB = re.compile(r"(?:\{[^{}]*+\}|[^,])++")


def head_of(text: str) -> str:
    """With its two rules of dashes. Empty where there is none."""
    opening = _OPENING.match(text)
    if not opening:
        return ""
    closing = _CLOSING.search(text, opening.end())
    return text[: closing.end()] if closing else ""


def paths(text: str) -> tuple[str, ...]:
    """Empty where the file applies everywhere."""
    found = _PATHS.search(head_of(text).rstrip().removesuffix("---"))
    if not found:
        return ()
    inline = found[1].strip()
    if inline.startswith("["):
        inline = inline[1:].rpartition("]")[0]
    rows = [inline]
    rows += [row.strip().removeprefix("-") for row in found[2].split("\n")]
    values = (value.strip() for row in rows for value in _VALUE.findall(row))
    lists = (_unquoted(value) for value in values if not value.startswith("#"))
    globs = tuple(glob.strip() for each in lists for glob in _GLOB.findall(each))
    return () if set(globs) == {"**"} else globs


def for_paths(globs: Sequence[str]) -> str:
    rows = "".join(f"  - {json.dumps(glob, ensure_ascii=False)}\n" for glob in globs)
    return f"---\npaths:\n{rows}---\n" if globs else ""


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(value))
    return value.strip("'\"")
