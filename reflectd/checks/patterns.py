"""Command patterns: plain words in order at the start, and options anywhere."""

import re
import shlex
from typing import NamedTuple

from reflectd.checks.definition import Refused
from reflectd.checks.shell.wrappers import ASSIGNMENT, program

_GIT_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_BUNDLE = re.compile(r"(?s)-([A-Za-z0-9]++)(?:=.*|\S*)")
_LONGEST_BUNDLE = 4
# Their long options have one dash, so `-v` is not in `-cover`.
_NEVER_BUNDLE = ("go", "find", "java", "terraform", "gcc", "clang", "ffmpeg", "xcodebuild")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_REGEX = re.compile(r"^\^|\$$|\\[sbwdS]|\.\*\s*--")


class Command(NamedTuple):
    plain: list[str]
    options: list[str]
    gits_own: list[str]
    """The options before a git subcommand. Only a pattern that has them there looks at them."""

    @classmethod
    def from_words(cls, words: list[str]) -> "Command":
        name = program(words[0])
        gits_own = []
        start = 1
        while name == "git" and start < len(words) and words[start].startswith("-"):
            gits_own.append(words[start])
            start += 2 if words[start] in _GIT_OPTIONS_WITH_A_VALUE else 1
        plain = [name]
        options = []
        for word in words[start:]:
            if len(word) > 1 and word[0] == "-":
                options.append(word)
            else:
                plain.append(word)
        return cls(plain, options, gits_own)

    def matches(self, command: "Command") -> bool:
        """With this one as the pattern."""
        if len(self.plain) > len(command.plain) or not all(map(fits, self.plain, command.plain)):
            return False
        name = command.plain[0]
        if not all(_stands_in(option, command.options, name) for option in self.options):
            return False
        gits = command.gits_own
        if len(self.plain) == 1:  # `git --force` names no subcommand, so its option may be either's
            gits = gits + command.options
        return all(_stands_in(option, gits, "git") for option in self.gits_own)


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


def fits(pattern: str, word: str) -> bool:
    if "*" not in pattern:
        return pattern == word
    first, *middle, last = pattern.split("*")
    position = len(first)
    end = len(word) - len(last)
    if end < position or not (word.startswith(first) and word.endswith(last)):
        return False
    for part in middle:
        position = word.find(part, position, end)
        if position < 0:
            return False
        position += len(part)
    return True


def _stands_in(option: str, given: list[str], name: str) -> bool:
    if any(fits(option, each) or fits(option, each.partition("=")[0]) for each in given):
        return True
    letters = option[1:]
    if name in _NEVER_BUNDLE or not letters.isalnum() or len(set(letters)) < len(letters):
        return False
    bundles = [found[1] for each in given if (found := _BUNDLE.fullmatch(each))]
    if len(letters) == 1:
        return any(letters in bundle for bundle in bundles)
    # `-rf` is also `-fr` and `-r -f`. A longer option is more likely a word.
    short = "".join(bundle for bundle in bundles if len(bundle) <= _LONGEST_BUNDLE)
    return set(letters) <= set(short)
