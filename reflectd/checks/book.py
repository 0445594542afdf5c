"""A set of checks, sorted by their triggers, and what they make of a script's commands."""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from reflectd.checks import compiled, globs, steps
from reflectd.checks.budget import Budget
from reflectd.checks.compiled import Compiled
from reflectd.checks.definition import Definition
from reflectd.checks.globs import Globs
from reflectd.checks.shell import moves, roles, runners, writes
from reflectd.checks.shell.command import Command
from reflectd.checks.shell.simple import Simple
from reflectd.checks.shell.writes import Write

ANY_FILE = ""
"""The key of the set that has all of the project's files."""
_SHORT = 300
_LONG = 50_000


class Match(NamedTuple):
    """One command of a script. It is the same wherever and whenever the script runs."""

    words: list[str]
    folder: str | None
    checks: list[str]
    """Those that cover it."""
    steps: list[str]
    """Those that it runs."""
    move: moves.Move | None
    role: roles.Role
    script: str
    """All of its text, if its role is "inline"."""
    writes: list[Write]
    is_exempt: bool
    """What it writes is the work of git or of a step, and makes nothing owed."""


class Book:
    def __init__(
        self,
        definitions: Mapping[str, Definition],
        everywhere: Container[str] = (),
        other_steps: Iterable[str] = (),
    ) -> None:
        """The checks in `everywhere` are the user's own, and judge commands in any folder."""
        self.checks = {name: compiled.compile_check(each) for name, each in definitions.items()}
        self.everywhere = everywhere
        self.on_commands = self._with("run")
        self.on_files = self._with("is_on_files")
        self.on_tools = self._with("tool")
        self.at_end = self._with("at")
        self._has_branches = bool(self._with("branch"))
        self.steps = {text: steps.parse(text) for text in other_steps}
        self.watched: dict[str, Globs] = {}
        """The sets of files whose edits make something owed."""
        self.wanted: dict[str, Globs] = {}
        """Those in which an edit may be owed."""
        for check in self._with("watches_edits").values():
            self._watch(check)
        self.follows_transcripts = bool(self.watched or self.on_files or self._with("remind"))
        """Whether any verdict depends on what came of earlier calls."""
        runs = [check.run_key for check in self.on_commands.values() if check.wanted]
        self.keys = sorted([*self.steps, *self.watched, *map("+{}".format, [*self.wanted, *runs])])
        """They name all that is noted of a call."""
        self._needles = self._fixed_words()
        self._remembered = lru_cache(maxsize=128)(self._parse)
        self._last_long = lru_cache(maxsize=1)(self._parse)

    def matches(self, script: str, *, even_if_idle: bool = False) -> list[Match]:
        """Most calls hold nothing that matters here, and need no parsing. Raises `TooHard`."""
        if not (even_if_idle or self._may_matter(script)):
            return []
        if len(script) < _SHORT:
            return self._remembered(script)
        return self._last_long(script) if len(script) < _LONG else self._parse(script)

    def _with(self, key: str) -> dict[str, Compiled]:
        return {name: each for name, each in self.checks.items() if getattr(each.definition, key)}

    def _watch(self, check: Compiled) -> None:
        self.steps |= check.steps
        self.watched[check.since_key] = check.files
        if check.wanted:
            self.wanted[check.wanted_key] = check.wanted
        if check.definition.at:
            self.watched[ANY_FILE] = globs.chosen("since", ())

    def _fixed_words(self) -> set[tuple[str, ...]]:
        """A script that a pattern matches holds all the fixed parts of its words."""
        patterns = [pattern for check in self.on_commands.values() for pattern in check.run]
        patterns += [pattern for step in self.steps.values() for pattern in step.readings]
        found: set[tuple[str, ...]] = set(moves.SWITCHING if self._has_branches else ())
        for pattern in patterns:
            found.add(tuple(part for word in pattern.plain for part in _bare(word).split("*")))
        return found

    def _may_matter(self, script: str) -> bool:
        if (self.watched or self.on_files) and roles.MAY_EDIT.search(script):
            return True
        if "$'" in script:
            return bool(self._needles)
        bare = _bare(script)
        for words in self._needles:
            if words[-1] in bare and all(map(bare.__contains__, words)):
                return True
        return False

    def _parse(self, script: str) -> list[Match]:
        # tree-sitter is slow to load, and a check on other tools does not need it.
        from reflectd.checks.shell import commands

        budget = Budget()
        found: dict[int, Match] = {}
        in_order = commands.parse(script, budget)
        for simple in in_order:
            budget.check()
            feeder = found.get(id(simple.fed_by))
            found[id(simple)] = self._match(simple, is_fed_exempt=bool(feeder and feeder.is_exempt))
        return [found[id(simple)] for simple in in_order]

    def _match(self, simple: Simple, *, is_fed_exempt: bool) -> Match:
        """`is_fed_exempt` says that it takes the output of git or of a step, as `tee` may."""
        named = list(writes.named_by(simple))
        if not simple.words:
            return Match([], simple.place.folder, [], [], None, "reader", "", named, is_fed_exempt)
        command = Command.from_words(simple.words)
        forms = list(runners.forms(command))
        role = roles.role(forms, simple.stdin)
        checks = []
        paid = []
        if not command.asks_for_help:
            checks = [name for name, check in self.on_commands.items() if check.covers(command)]
            paying = steps.forms_that_pay(forms)
            paid = [text for text, step in self.steps.items() if step.is_paid_by(paying)]
        is_from_git_or_a_step = is_fed_exempt or role == "git" or command.plain[0] == "git"
        return Match(
            simple.words,
            moves.folder(command, simple.place),
            checks,
            paid,
            moves.of_branch(command) if self._has_branches else None,
            role,
            " ".join([*simple.words, simple.stdin or ""]) if role == "inline" else "",
            named,
            is_exempt=bool(paid) or (is_from_git_or_a_step and role != "inline"),
        )


def _bare(text: str) -> str:
    return text.replace("\\", "").replace("'", "").replace('"', "").replace("\n", "")
