"""A command as plain words in order at the start, and options anywhere. So is a pattern."""

import re
from typing import NamedTuple

from reflectd.checks.shell import options
from reflectd.checks.shell.wrappers import program

_BUNDLE = re.compile(r"(?s)-([A-Za-z0-9]++)(?:=.*|\S*)")
_LONGEST_BUNDLE = 4
# Their long options have one dash, so `-v` is not in `-cover`.
_NEVER_BUNDLE = ("go", "find", "java", "terraform", "gcc", "clang", "ffmpeg", "xcodebuild")


class Command(NamedTuple):
    words: list[str]
    plain: list[str]
    positions: list[int]
    """Where each plain word stands among the words."""
    values: frozenset[int]
    """The plain words that may be the value of the option before them."""
    options: list[str]
    gits_own: list[str]
    """The options before a git subcommand. Only a pattern that has them there looks at them."""

    @classmethod
    def from_words(cls, words: list[str]) -> "Command":
        name = program(words[0])
        gits_own, start = options.of_git_itself(words) if name == "git" else ([], 1)
        plain = [name]
        positions = [0]
        values = set()
        found = []
        for position, kind, word in options.sorted_out(name, words, start):
            if kind == "option":
                found.append(word)
                continue
            if kind == "value":
                values.add(len(plain))
            plain.append(word)
            positions.append(position)
        return cls(words, plain, positions, frozenset(values), found, gits_own)

    @property
    def subcommand(self) -> str:
        return self.plain[1] if len(self.plain) > 1 else ""

    @property
    def asks_for_help(self) -> bool:
        return "--help" in self.options or "--help" in self.gits_own

    def starting_at(self, index: int) -> "Command":
        """The command that begins with this plain word."""
        return Command.from_words(self.words[self.positions[index] :])

    def without(self, start: int, end: int) -> "Command":
        """Less these plain words."""
        gone = self.positions[start:end]
        return Command.from_words([word for n, word in enumerate(self.words) if n not in gone])

    def matches(self, command: "Command") -> bool:
        """With this one as the pattern."""
        if not (fits(self.plain[0], command.plain[0]) and self._opens(command)):
            return False
        name = command.plain[0]
        if not all(_stands_in(option, command.options, name) for option in self.options):
            return False
        gits = command.gits_own
        if len(self.plain) == 1:  # `git --force` names no subcommand, so its option may be either's
            gits = gits + command.options
        return all(_stands_in(option, gits, "git") for option in self.gits_own)

    def _opens(self, command: "Command") -> bool:
        """Whether its plain words are the command's first, with or without any option's value."""
        matched = {0}
        for index, word in enumerate(command.plain):
            further = {count + 1 for count in matched if fits(self.plain[count], word)}
            if len(self.plain) in further:
                return True
            matched = matched | further if index in command.values else further
            if not matched:
                break
        return False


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
