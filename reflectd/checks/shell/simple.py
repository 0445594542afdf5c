"""One command of a script, with where it runs and what goes into it and out of it."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

TOP = "//top"
"""Opens a path that starts from the top of the worktree, which the script alone cannot tell."""

START = "//start"
"""Opens one that starts from the folder in which the call began, whatever `cd` comes later."""

_TOP = re.compile(r"\$\(git rev-parse --show-toplevel\)|`git rev-parse --show-toplevel`")
_HERE = re.compile(r"\$\(pwd\)|`pwd`|\$PWD\b|\$\{PWD\}")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_LONGEST_PATH = 4096


class Expanded(str):
    """A word in which the shell puts something in place of a `$` or of backticks."""

    __slots__ = ()


class Place(NamedTuple):
    folder: str | None = ""
    """From the folder in which the call began. None where the script does not tell."""
    previous: str | None = None
    variables: Mapping[str, str] = {}

    def path(self, word: str) -> str | None:
        path = self._expanded(word)
        if path is None or os.path.isabs(path):
            return path
        return None if self.folder is None else os.path.join(self.folder, path)

    def entering(self, word: str) -> "Place":
        folder = self.previous if word == "-" else self.path(word)
        if folder and len(folder) > _LONGEST_PATH:
            folder = None
        return Place(folder, self.folder, self.variables)

    def setting(self, name: str, value: str) -> "Place":
        """Only a value that can be one path is kept."""
        variables = {key: held for key, held in self.variables.items() if key != name}
        plain = self._expanded(Expanded(value.strip("\"'")))
        if plain and len(plain) < _LONGEST_PATH and len(plain.split()) == 1:
            variables[name] = plain
        return self._replace(variables=variables)

    def looping(self, name: str, values: list[str]) -> "Place":
        """Names inside the folder are kept as one, in braces."""
        are_plain = all(re.fullmatch(r"(?!.*\.\.)[\w.*][\w.*/@+-]*", value) for value in values)
        if not values or not are_plain:
            return self.setting(name, "")
        return self.setting(name, values[0] if len(values) == 1 else f"{{{','.join(values)}}}")

    def paths(self, word: str) -> list[str | None]:
        """One for each alternative in its braces."""
        path = self.path(word)
        braces = _BRACES.search(path) if path else None
        if not (path and braces):
            return [path]
        return [
            path[: braces.start()] + each + path[braces.end() :] for each in braces[1].split(",")
        ]

    def _here(self) -> str:
        return "$" if self.folder is None else os.path.join(START, self.folder)

    def _expanded(self, word: str) -> str | None:
        path = re.sub(r"^~(?=/|$)", lambda _: os.path.expanduser("~"), word)
        if not isinstance(word, Expanded):
            return path
        known = {"HOME": os.path.expanduser("~"), **self.variables}
        path = _HERE.sub(lambda _: self._here(), _TOP.sub(TOP, path))
        path = _VARIABLE.sub(lambda found: known.get(found[1] or found[2], "$"), path)
        return None if re.search("[$`]", path) else path


class Output(NamedTuple):
    target: str
    appends: bool
    is_stdout: bool


class Simple(NamedTuple):
    words: list[str]
    """Empty for the redirection of a whole group, and for one that stands alone."""
    place: Place
    stdin: str | None = None
    prints: str | None = None
    """These two are known only where their text stands in the script."""
    outputs: tuple[Output, ...] = ()
    feeder: "Simple | None" = None
    """The command whose output it takes."""

    @property
    def fed_by(self) -> "Simple | None":
        """As `feeder`, but for a group it is the last command in that."""
        feeder = self.feeder
        while feeder and not feeder.words:
            feeder = feeder.feeder
        return feeder
