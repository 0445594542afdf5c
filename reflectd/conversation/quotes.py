"""Finding a quote among the user's own words."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

# Where one clause may end and the next begin. The dot in a file's name is no such place. Nor is
# the place after "and", which may carry a "not" over from the clause before it.
_BREAK = re.compile(
    r"""(?i)((?<![.,;:!?…])[.,;:!?…]++(?=[\s"'’”)*]|\Z)|[\n。、，；：！？—–()]|\s-{1,2}\s"""
    r"|\[(?:Image|Pasted text) #[^\[\]\n]{1,40}\]"
    r"|\s(?=and\s)|(?<=\s)(?:but|because|so|then)(?=\s))"
)
_LEAST_WORDS = 2


def find(quote: str, messages: Iterable[str]) -> str | None:
    """As the user wrote it, if it is a whole message or a run of whole clauses in one."""
    wanted = _key(quote)
    if not wanted:
        return None
    is_clause = len(quote.split()) >= _LEAST_WORDS or not wanted.isascii()
    for message in messages:
        if _key(message) == wanted:
            return message.strip()
        if is_clause and (found := _clauses(wanted, _BREAK.split(message))):
            return found
    return None


def occurs(quote: str, messages: Iterable[str]) -> bool:
    """Even as a part of a clause."""
    wanted = _key(quote)
    return bool(wanted) and any(wanted in _key(message) for message in messages)


def _clauses(wanted: str, parts: list[str]) -> str | None:
    keys = [_key(part) for part in parts]
    whole = "".join(keys)
    edges = [0, *accumulate(map(len, keys))]
    starts = {edge: number for number, edge in enumerate(edges)}
    ends = {edge: number for number, edge in reversed(list(enumerate(edges)))}
    for start, number in starts.items():
        end = start + len(wanted)
        if end in ends and whole.startswith(wanted, start):
            return "".join(parts[number : ends[end]]).strip()
    return None


def _key(text: str) -> str:
    """Letters and digits. Case, spacing and marks change on the way through a model and a shell."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())
