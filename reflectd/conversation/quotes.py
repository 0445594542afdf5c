"""Finding a quote among the user's own words, and widening it to its sentence."""

import re
from collections.abc import Iterable

from reflectd.text import quote_marks

_BULLET = r"[ \t]*+(?:[-*•]|\d{1,3}[.)])[ \t]"
_ABBREVIATIONS = ("etc", "vs", "incl", "excl", "esp", "approx", "cf", "resp", "bzw", "ca")
_NO_ABBREVIATION = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS)
# In doubt a sentence goes on, because a "not" may stand before the doubtful place.
_END = re.compile(
    rf"""(?x)
    (?<![\s.])(?<!\b\w\.\w){_NO_ABBREVIATION}\.["'’”)*]*+(?=\s|\Z)  # not `git add .` or "e.g."
    | (?<![!?])[!?]++["'’”)*]*+(?=\s|\Z) | [。！？]++
    | \n(?=[ \t]*+\n|{_BULLET})
    | (?<![a-z,:])\n(?![ \t]*+[a-z])  # not a wrapped line
    | \[(?:Image|Pasted\ text)\ \#[^\[\]\n]{{1,40}}\]"""
)
_LIST_SO_FAR = re.compile(
    rf"(?<![.!?\s])[ \t]*+\n++(?={_BULLET})(?:(?:{_BULLET}|[ \t]).*+(?:\n++|\Z))++\Z"
)
_LEAST_WORDS = 2
_MOST_TRIES = 10
_REACH = 400


def find(quote: str, messages: Iterable[str]) -> str | None:
    """The whole sentences that hold it, as the user wrote them. One word has to be a sentence."""
    wanted = quote_marks.letters(quote)
    if not wanted:
        return None
    is_enough = len(quote.split()) >= _LEAST_WORDS or not wanted.isascii()
    for message in messages:
        found = _widened(wanted, message.replace("\r\n", "\n"))
        if found and (is_enough or quote_marks.letters(found) == wanted):
            return found
    return None


def occurs(quote: str, messages: Iterable[str]) -> bool:
    """Even as a part of a word."""
    wanted = quote_marks.letters(quote)
    return bool(wanted) and any(wanted in quote_marks.letters(message) for message in messages)


def _widened(wanted: str, message: str) -> str | None:
    letters = quote_marks.letters(message)
    at = -1
    for _ in range(_MOST_TRIES):
        at = letters.find(wanted, at + 1)
        if at < 0:
            break
        start, end = quote_marks.span(message, at, len(wanted))
        if not (_cuts_a_word(message, start) or _cuts_a_word(message, end)):
            whole = _opening(message[:start]) + message[start:end] + _rest(message, end)
            return re.sub(r"(?<![\s.])[.。]\Z", "", whole.strip())
    return None


def _cuts_a_word(message: str, place: int) -> bool:
    around = message[max(0, place - 1) : place + 1]
    return len(around) == 2 and around.isascii() and around.isalnum()


def _opening(before: str) -> str:
    """An item of a list begins with the words that introduce the list, such as "Do not:"."""
    near = before[-_REACH:]
    listed = _LIST_SO_FAR.search(near)
    # With a letter after it, a last line break counts as that of a wrapped line.
    ends = _END.finditer(near[: listed.start()] if listed else f"{near}a")
    if start := max((end.end() for end in ends), default=0):
        return near[start:]
    if near == before:
        return near
    return "… " + re.sub(r"^\S*\s+", "", near)


def _rest(message: str, place: int) -> str:
    if end := _END.search(message, place, place + _REACH):
        return message[place : end.end()]
    if len(message) <= place + _REACH:
        return message[place:]
    return message[place : place + _REACH].rsplit(" ", 1)[0] + " …"
