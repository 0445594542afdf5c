"""Reading a command pattern as a check has it."""

import re
import shlex

from reflectd.checks.definition import Refused
from reflectd.checks.shell.command import Command
from reflectd.checks.shell.wrappers import ASSIGNMENT, program

_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_REGEX = re.compile(r"^\^|\$$|\\[sbwdS]|\.\*\s*--")


def parse(key: str, text: str) -> Command:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        words = list(lexer)
    except ValueError:
        raise Refused(f"{key} has {text!r}, with an open quote or a last backslash", key) from None
    if cause := _fault_in(text, words[0]):
        raise Refused(f"{key} has {text!r}, which {cause}", key)
    return Command.from_words(words)


def _fault_in(text: str, first_word: str) -> str:
    bare = _QUOTED.sub("q", text)
    if _REGEX.search(bare):
        return "is a regular expression: write words, with * as the only wildcard"
    if re.search(r"[;&|<>()`\n]", bare):
        return "is more than one simple command: list each by itself"
    if not program(first_word) or first_word.startswith("-"):
        return "does not begin with a program"
    if ASSIGNMENT.match(first_word):
        return "begins with an assignment, and those are skipped"
    return ""
