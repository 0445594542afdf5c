"""`sed -i` and `perl -i`: the files that they change, and the text that they put in."""

import re
from collections import deque
from typing import NamedTuple

from reflectd.checks.shell import printing
from reflectd.checks.shell.wrappers import program
from reflectd.conversation.entries import Edit

ANY_TEXT = "\0"
"""Stands for the text that an edit replaces, where a pattern leaves that open."""

_WILDCARD = re.compile(r"(?<!\\)[*+[{|]|\\[wWdDsS+{|]")
_ADDRESS = r"(?:\d+|\$|/(?:\\.|[^/\\\n])*+/)"
_SCRIPT = re.compile(
    rf"[\s;{{}}]*+(?:{_ADDRESS}(?:,(?:{_ADDRESS}|\+\d+))?)?[ !{{]*+(?:"
    r"s(?P<mark>[^\w\s\\{(])(?P<old>(?:\\.|(?!(?P=mark))[^\\])*+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\])*+)(?P=mark)(?P<flags>\w*+)"
    r"|[ai](?:\\\n?| *+)(?P<added>(?:\\.|[^\\\n])*+)"
    r"|d)",
    re.DOTALL,
)
_END = re.compile(r"[\s;}]*+\Z")
_ENDING = re.compile(r"|\.(?:bak|orig|tmp|old|backup)")
_LONGEST_SCRIPT = 20_000


class _Options(NamedTuple):
    scripts: str
    """The letters that take a script."""
    values: str
    """Those that take another value."""
    come_first: bool = False
    """Those after an operand are the script's own."""


_PROGRAMS = {
    "sed": _Options("e", "f"),
    "gsed": _Options("e", "f"),
    "perl": _Options("eE", "IMm", come_first=True),
}


class InPlace(NamedTuple):
    files: list[str]
    script: str


def in_place(words: list[str]) -> InPlace | None:
    options = _PROGRAMS.get(program(words[0])) if words else None
    if options is None:
        return None
    given, operands = _sorted_out(words, options)
    if "i" not in given:
        return None
    scripts = [value for letter in options.scripts for value in given.get(letter, ())]
    if "f" in given:
        scripts.append("?")
    if not scripts and operands:
        scripts.append(operands.pop(0))
    return InPlace(operands, "\n".join(scripts))


def _sorted_out(words: list[str], options: _Options) -> tuple[dict[str, list[str]], list[str]]:
    """The values of its options by their letters, and its operands."""
    given: dict[str, list[str]] = {}
    operands: list[str] = []
    rest = deque(words[1:])
    while rest:
        word = rest.popleft()
        if not word.startswith("-") or (operands and options.come_first):
            operands.append(word)
            continue
        letter, value = _option(word, options)
        # On macOS, sed takes the ending of its backup as a word of its own.
        has_ending = letter == "i" and len(rest) > 1 and _ENDING.fullmatch(rest[0])
        takes_a_word = has_ending or (letter != "" and letter in options.scripts + "f")
        if takes_a_word and rest and not value:
            value = rest.popleft()
        given.setdefault(letter, []).append(value)
    return given, operands


def _option(word: str, options: _Options) -> tuple[str, str]:
    """The first letter that takes the rest of the word, and that rest."""
    if word.startswith("--"):
        name, _, value = word.partition("=")
        return {"--in-place": "i", "--expression": "e", "--file": "f"}.get(name, ""), value
    for position, letter in enumerate(word[1:], 2):
        if letter == "i" or letter in options.scripts + options.values:
            return letter, word[position:].removeprefix("=")
    return "", ""


def edits_of(script: str) -> tuple[Edit, ...]:
    """None unless it only substitutes, adds and deletes."""
    if len(script) > _LONGEST_SCRIPT:
        return ()
    edits = []
    position = 0
    while not _END.match(script, position):
        found = _SCRIPT.match(script, position)
        if not found:
            return ()
        edits.append(_edit(found))
        position = found.end()
    return tuple(edits)


def _edit(found: re.Match[str]) -> Edit:
    """A pattern with no wildcard counts as the text that it spells."""
    if not found["mark"]:
        return Edit("", new=printing.unescaped(found["added"] or ""))
    old = found["old"].removeprefix("^").removesuffix("$")
    new = re.sub(r"(?<!\\)&", lambda _: old, found["new"])
    replaced = ANY_TEXT if _WILDCARD.search(old) else printing.unescaped(old)
    return Edit("", replaced, printing.unescaped(new))
