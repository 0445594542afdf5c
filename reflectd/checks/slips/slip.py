"""A slip, and those that commands and globs have in common."""

import re
from typing import NamedTuple

_QUOTED = r"""`[^`]*`|"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’"""
_LIST = re.compile(rf"(\[\s*)?(?:{_QUOTED})(?:(?:,\s*|\s+or\s+)(?:{_QUOTED}))*(?(1),?\s*\])")
_PERMISSION = re.compile(r"(?:Bash|Edit|Write|Read|MultiEdit)\((.*)\)")
_ODD_SPACE = re.compile("[\u00a0\u2007\u202f]")
_BRACES = re.compile(r"(?<![\\$])\{([^{},]*,[^{}]*)\}")


class Slip(NamedTuple):
    cause: str
    """It follows "which"."""
    meant: list[str]
    """The items that work in its place. Empty if none can be told."""


def in_quotes(item: str) -> Slip | None:
    if not _LIST.fullmatch(item):
        return None
    meant = [quoted[1:-1].strip() for quoted in re.findall(_QUOTED, item)]
    return Slip("has quotes or backticks of its own", meant)


def odd_space(item: str) -> Slip | None:
    plain = _ODD_SPACE.sub(" ", item)
    if plain == item:
        return None
    return Slip("has a no-break space, as text from a web page does", [plain])


def as_permission(item: str) -> Slip | None:
    rules = [_PERMISSION.fullmatch(part) for part in re.split(r"(?<=\))[,\s]+(?=[A-Z])", item)]
    if not all(rules):
        return None
    meant = [re.sub(r"[: ]\*$", "", rule[1]) for rule in rules if rule]
    return Slip("is written as a permission rule", meant)


def expanded(item: str) -> list[str]:
    """The alternatives of its first braces, if it has any."""
    braces = _BRACES.search(item)
    if not braces:
        return []
    before = item[: braces.start()]
    after = item[braces.end() :]
    return [before + part.strip() + after for part in braces[1].split(",")]
