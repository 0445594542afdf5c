"""Telling a command's options from their values and from its plain words."""

import re
from collections.abc import Iterator
from typing import Literal

Kind = Literal["option", "value", "plain"]
"""A "value" may as well be a plain word, for few programs' options are known here."""
_Takes = Literal["nothing", "perhaps", "surely"]

_GITS_OWN_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
# By subcommand, the short options that take a value. Those after the space take it only attached.
_GIT_LETTERS = {
    "commit": "mFCct uS",
    "status": " u",
    "push": "o",
    "checkout": "bB",
    "switch": "cC",
    "branch": "u",
    "tag": "mFu n",
    "merge": "msXF S",
    "pull": "sXo S",
    "rebase": "sXxC S",
    "cherry-pick": "mX S",
    "revert": "mX S",
    "stash": "m",
    "clean": "e",
    "clone": "bcoj",
    "restore": "s",
    "log": "nSGL",
    "diff": "SG UM",
    "grep": "efmABC",
    "worktree": "bB",
}
_TAKE_NONE = re.compile(
    r"-q|--(?:no-.*|quiet|silent|verbose|debug|global|yes|force|offline|dry-run|frozen|locked"
    r"|recursive|rm|if-present)"
)
_SHORT_TAKE_NONE = {
    "npm": "sgyd",
    "npx": "y",
    "pnpm": "srgw",
    "yarn": "s",
    "docker": "D",
    "make": "sk",
}


def of_git_itself(words: list[str]) -> tuple[list[str], int]:
    """The options before the subcommand, and where that stands."""
    found = []
    start = 1
    while start < len(words) and words[start].startswith("-"):
        found.append(words[start])
        start += 2 if words[start] in _GITS_OWN_WITH_A_VALUE else 1
    return found, start


def sorted_out(name: str, words: list[str], start: int) -> Iterator[tuple[int, Kind, str]]:
    """Each word from `start` on, with its position."""
    takes: _Takes = "nothing"
    has_options = True
    for position, word in enumerate(words[start:], start):
        if has_options and takes != "surely" and len(word) > 1 and word[0] == "-":
            has_options = word != "--"
            option, takes = _option(name, words[start], word)
            yield position, "option", option
        else:
            yield position, "plain" if takes == "nothing" else "value", word
            takes = "nothing"


def _option(name: str, subcommand: str, word: str) -> tuple[str, _Takes]:
    if name == "git" and not word.startswith("--"):
        return _git_bundle(subcommand, word)
    if name == "git" and word == "--message":
        return word, "surely"
    is_switch = len(word) == 2 and word[1] in _SHORT_TAKE_NONE.get(name, "")
    if is_switch or word == "--" or "=" in word or _TAKE_NONE.fullmatch(word):
        return word, "nothing"
    return word, "perhaps"


def _git_bundle(subcommand: str, word: str) -> tuple[str, _Takes]:
    """A letter that takes a value ends it, so `-uno` comes back as `-u=no`."""
    apart, _, attached = _GIT_LETTERS.get(subcommand, "").partition(" ")
    for end, letter in enumerate(word[1:], 2):
        if letter in apart + attached and word[end:]:
            return f"{word[:end]}={word[end:].removeprefix('=')}", "nothing"
        if letter in apart:
            return word, "surely"
    return word, "nothing"
