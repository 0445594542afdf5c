"""The verdict on one call. The hook and the backtest both come here."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from reflectd.checks import added_text, compiled
from reflectd.checks.budget import Budget
from reflectd.checks.definition import Definition
from reflectd.checks.patterns import Command
from reflectd.checks.roots import Roots
from reflectd.conversation.entries import Edit, Entry

_SHORT = 300

IsOwed = Callable[[str, str], bool]
"""Takes a set of files and a step. It is asked only where the answer matters."""
Before = Callable[[str], str | None]
"""What a file holds as the call begins, if that can be known."""


class Hit(NamedTuple):
    check: str
    subject: str
    """The command or the file."""
    owed: tuple[str, ...] = ()
    line: str = ""
    """One that adds a match of `text`."""


@dataclass
class Verdict:
    hits: dict[str, Hit] = field(default_factory=dict)
    covered: set[str] = field(default_factory=set)
    """The checks that had a say, whether they stopped the call or not."""
    tried: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    """The steps that were themselves stopped. They are paid, or two checks could make a trap."""
    edited: set[str] = field(default_factory=set)


class _Match(NamedTuple):
    """One command of a script."""

    words: list[str]
    checks: list[str]
    """Those that cover it."""
    steps: set[str]
    """Those that it tries."""


class Judge:
    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        self.definitions = definitions
        self.steps: dict[str, Command] = {}
        self.watched: dict[str, compiled.Globs] = {}
        """The sets of files whose edits make a step owed."""
        self._on_commands: dict[str, compiled.Compiled] = {}
        self._on_files: dict[str, compiled.Compiled] = {}
        self._needles: set[tuple[str, ...]] = set()
        for name, definition in definitions.items():
            self._add(name, compiled.compile_check(definition))
        self._remembered = lru_cache(maxsize=256)(self._matches)

    def _add(self, name: str, check: compiled.Compiled) -> None:
        if check.run:
            self._on_commands[name] = check
        else:
            self._on_files[name] = check
        if check.steps:
            self.steps |= check.steps
            self.watched[check.since] = check.files
        for pattern in (*check.run, *check.steps.values()):
            self._needles.add(_fixed_parts(pattern))

    def verdict(self, call: Entry, roots: Roots, is_owed: IsOwed, before: Before) -> Verdict:
        """Raises `TooHard` for a call that cannot be judged in time."""
        if call.action == "shell":
            return self._shell(call.text, is_owed)
        return self._edit(call, roots, before)

    @cached_property
    def of_debts(self) -> "Judge":
        """One that tells only what a call pays and what it makes owed."""
        return Judge({name: each for name, each in self.definitions.items() if each.needs})

    def _shell(self, script: str, is_owed: IsOwed) -> Verdict:
        verdict = Verdict()
        matches = self._remembered if len(script) < _SHORT else self._matches
        for words, names, tried in matches(script):
            verdict.covered.update(names)
            for name in names:
                check = self._on_commands[name]
                owed = tuple(step for step in check.steps if is_owed(check.since, step))
                if not check.steps or not verdict.tried.issuperset(owed):
                    verdict.hits.setdefault(name, Hit(name, _written(words), owed))
                    verdict.refused |= tried
            verdict.tried |= tried
        return verdict

    def _matches(self, script: str) -> list[_Match]:
        if not self._may_match(script):
            return []

        # tree-sitter is slow to load, and only a check on commands needs it.
        from reflectd.checks.shell import commands

        budget = Budget()
        found = []
        for words in commands.parse(script, budget):
            budget.check()
            command = Command.from_words(words)
            names = [name for name, check in self._on_commands.items() if check.covers(command)]
            steps = {text for text, step in self.steps.items() if step.matches(command)}
            found.append(_Match(words, names, steps))
        return found

    def _edit(self, call: Entry, roots: Roots, before: Before) -> Verdict:
        verdict = Verdict()
        if not self._on_files and not self.watched:
            return verdict
        budget = Budget()
        for path, edits in _by_file(call).items():
            names = roots.names(path)
            for since, is_watched in self.watched.items():
                if any(map(is_watched, names)):
                    verdict.edited.add(since)
            change = None
            for name, check in self._on_files.items():
                if name in verdict.hits or not any(map(check.files, names)):
                    continue
                verdict.covered.add(name)
                line: str | None = ""
                if check.text:
                    change = change or added_text.change(edits, before(path))
                    line = added_text.added(check.text, change, budget)
                if line is not None:
                    verdict.hits[name] = Hit(name, names[-1], line=line)
        return verdict

    def _may_match(self, script: str) -> bool:
        """Most calls hold no pattern's words at all, and need no parsing."""
        if "$'" in script:
            return bool(self._needles)
        bare = _unquoted(script)
        return any(all(map(bare.__contains__, words)) for words in self._needles)


def _by_file(call: Entry) -> dict[str, list[Edit]]:
    found: dict[str, list[Edit]] = {}
    for edit in call.edits:
        found.setdefault(os.path.join(call.cwd, edit.path), []).append(edit)
    return found


def _fixed_parts(pattern: Command) -> tuple[str, ...]:
    """A script that the pattern matches holds them all."""
    return tuple(part for word in pattern.plain for part in _unquoted(word).split("*"))


def _written(words: list[str]) -> str:
    return " ".join(word if word.split() == [word] else f'"{word}"' for word in words)


def _unquoted(text: str) -> str:
    return text.replace("\\", "").replace("'", "").replace('"', "").replace("\n", "")
