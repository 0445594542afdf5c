"""Finding a quote among the user's own words."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

_IGNORED = re.compile(r"""[\s`"'‘’“”]""")
_ENDS = ".,;:!?…。、"
# Where one clause may end and the next begin. The dot in a file's name is no such place.
_BREAK = re.compile(
    r"""(?i)((?<![.,;:!?…])[.,;:!?…]++(?=[\s"'’”)]|\Z)|[\n。、，；：！？—–()]|\s-{1,2}\s"""
    r"|(?<=\s)(?:and|but|because|so|then)(?=\s))"
)
_LEAST_WORDS = 2


def find(quote: str, messages: Iterable[str]) -> str | None:
    """As the user wrote it, if it is a whole message or a run of whole clauses in one."""
    wanted = _key(quote).strip(_ENDS)
    is_clause = len(quote.split()) >= _LEAST_WORDS or not quote.isascii()
    for message in messages if wanted else ():
        if _key(message).strip(_ENDS) == wanted:
            return message.strip()
        if is_clause and (found := _clauses(wanted, _BREAK.split(message))):
            return found
    return None


def occurs(quote: str, messages: Iterable[str]) -> bool:
    """Even as a part of a clause."""
    wanted = _key(quote).strip(_ENDS)
    return bool(wanted) and any(wanted in _key(message) for message in messages)


def _clauses(wanted: str, parts: list[str]) -> str | None:
    keys = [_key(part) for part in parts]
    whole, edges = "".join(keys), [0, *accumulate(map(len, keys))]
    first = {edge: number for number, edge in reversed(list(enumerate(edges)))}
    for start, number in first.items():
        if start + len(wanted) in first and whole.startswith(wanted, start):
            return "".join(parts[number : first[start + len(wanted)]]).strip()
    return None


def _key(text: str) -> str:
    """Case, spacing and the kind of quotation mark change on the way through a shell."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())
