"""`sed -i` and `perl -i`: the files that they change, and the text that they put in."""

import re
from typing import NamedTuple

from reflectd.checks.shell import printing
from reflectd.checks.shell.wrappers import program
from reflectd.conversation.entries import Edit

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
_LONGEST_SCRIPT = 20_000


class _Options(NamedTuple):
    scripts: str
    """The letters that take a script."""
    values: str
    """Those that take another value."""


_PROGRAMS = {"sed": _Options("e", "f"), "gsed": _Options("e", "f"), "perl": _Options("eE", "IMm")}


class InPlace(NamedTuple):
    files: list[str]
    script: str


def in_place(words: list[str]) -> InPlace | None:
    options = _PROGRAMS.get(program(words[0])) if words else None
    if options is None:
        return None
    is_in_place = False
    scripts = []
    operands = []
    rest = iter(words[1:])
    for word in rest:
        if not word.startswith("-"):
            operands.append(word)
            continue
        letter, value = _option(word, options)
        if letter == "i":
            is_in_place = True
        elif letter == "f":
            scripts.append("?")
            value = value or next(rest, "")
        elif letter and letter in options.scripts:
            scripts.append(value or next(rest, ""))
    if not is_in_place:
        return None
    if operands and re.fullmatch(r"|\.\w+", operands[0]):  # macOS takes the backup's ending apart
        del operands[0]
    if not scripts and operands:
        scripts.append(operands.pop(0))
    return InPlace(operands, "\n".join(scripts))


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
    """A pattern counts as the text that it spells."""
    if not found["mark"]:
        return Edit("", new=printing.unescaped(found["added"] or ""))
    old = found["old"].removeprefix("^").removesuffix("$")
    new = re.sub(r"(?<!\\)&", lambda _: old, found["new"])
    return Edit("", printing.unescaped(old), printing.unescaped(new))
