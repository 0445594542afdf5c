"""The verdict on one call, and on a turn's end. The hook and the backtest both come here."""

import math
import os
from collections.abc import Container
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from reflectd.checks import added_text, debts, marks
from reflectd.checks.acts import Acts, Change, Ran
from reflectd.checks.book import Book
from reflectd.checks.budget import Budget
from reflectd.checks.compiled import Compiled
from reflectd.checks.debts import Debts, Kind, Moment, Owed
from reflectd.checks.marks import Mark
from reflectd.checks.scene import Scene
from reflectd.checks.shell.command import fits
from reflectd.checks.shell.moves import ANY_BRANCH
from reflectd.checks.shell.stream_editors import ANY_TEXT
from reflectd.conversation.entries import Entry


class Hit(NamedTuple):
    check: str
    subject: str = ""
    """The command, the file or the tool."""
    top: str = ""
    owed: Owed = Owed()
    line: str = ""
    """One that adds a match of `text`."""


@dataclass(slots=True)
class Verdict:
    hits: dict[str, Hit] = field(default_factory=dict)
    covered: set[str] = field(default_factory=set)
    """The checks that had a say, whether they fired or not."""
    unseen: set[str] = field(default_factory=set)
    """Those that could not see what they needed."""
    excused: set[str] = field(default_factory=set)
    """Those that asked for an edit before, and now let the call go without it."""
    marks: list[Mark] = field(default_factory=list)
    """What the call leaves behind if it goes well."""
    stopped_steps: list[Mark] = field(default_factory=list)
    """Those that a check stops. They count as tried, or two checks could make a trap."""


def on_call(book: Book, call: Entry, acts: Acts, scene: Scene) -> Verdict:
    """Raises `TooHard` for a call that cannot be judged in time."""
    trial = _Trial(book, scene, acts.new_worktrees)
    if call.action not in ("shell", "edit"):
        trial.tool(call)
    for act in acts.in_order:
        trial.act(act)
    return trial.verdict


def on_record(book: Book, recorded: list[Change], scene: Scene) -> Verdict:
    """The bans that a call turns out to have broken."""
    trial = _Trial(book, scene)
    for change in recorded:
        trial.bans(change)
    return trial.verdict


def at_end(
    book: Book, session: Debts, began: Moment, branch: str | None, shown: Container[str]
) -> Verdict:
    """Of the turn that began then. The sentences in `shown` have had their one showing."""
    verdict = Verdict()
    for name, check in book.at_end.items():
        if session.latest("edited", check.since_key) <= began:
            continue
        applies = _holds_on(check, branch)
        if applies is None:
            verdict.unseen.add(name)
        if not applies:
            continue
        verdict.covered.add(name)
        owed = debts.owed(check, session.latest, began)
        is_due = owed.is_anything if check.definition.has_needs else name not in shown
        if is_due:
            verdict.hits[name] = Hit(name, owed=owed)
    return verdict


def _holds_on(check: Compiled, branch: str | None) -> bool | None:
    if not check.definition.branch:
        return True
    if branch is None or branch == ANY_BRANCH:
        return None
    return any(fits(glob, branch) for glob in check.definition.branch)


class _Trial:
    """Goes through a call's acts. Each sees those before it as done."""

    def __init__(self, book: Book, scene: Scene, new_worktrees: tuple[str, ...] = ()) -> None:
        self.verdict = Verdict()
        self._new_worktrees = new_worktrees
        self._book = book
        self._scene = scene
        self._budget = Budget()
        self._in_this_call: dict[tuple[str, Kind, str], Moment] = {}
        self._switched: dict[str, str] = {}

    def tool(self, call: Entry) -> None:
        for name, check in self._book.on_tools.items():
            if check.covers_tool(call.tool) and self._applies(name, "", call.cwd):
                self._fire(check, Hit(name, call.tool))

    def act(self, act: Ran | Change) -> None:
        self._budget.check()
        own = list(marks.of_act(self._book, act, self._scene.ignored))
        if isinstance(act, Change):
            self.bans(act)
        else:
            self._command(act, own)
        self.verdict.marks += own
        for mark in own:
            self._in_this_call[mark.top, mark.kind, mark.key] = mark.moment(math.inf, 0)

    def bans(self, change: Change) -> None:
        if not change.by_hand:
            return
        top, names = change.file
        folder = os.path.dirname(change.path)
        for name, check in self._book.on_files.items():
            is_too_late = change.is_recorded and check.definition.remind
            if is_too_late or name in self.verdict.hits or not any(map(check.files, names)):
                continue
            if self._applies(name, top, folder) and self._is_guarded(name, check, change):
                line = self._added_line(name, check, change)
                if line is not None:
                    self._fire(check, Hit(name, names[-1], top, line=line))

    def _command(self, ran: Ran, own: list[Mark]) -> None:
        for name in ran.match.checks:
            check = self._book.checks[name]
            is_everywhere = name in self._book.everywhere and not check.definition.has_needs
            if not (ran.is_placed or is_everywhere):
                self.verdict.unseen.add(name)
            elif (ran.top or is_everywhere) and self._applies(name, ran.top, ran.folder):
                self._cover(name, check, ran)
                if name in self.verdict.hits:
                    self.verdict.stopped_steps += [mark for mark in own if mark.kind == "tried"]
        if ran.branch:
            self._switched[ran.top] = ran.branch

    def _cover(self, name: str, check: Compiled, ran: Ran) -> None:
        hit = Hit(name, _written(ran.match.words), ran.top)
        if not check.definition.has_needs:
            self._fire(check, hit)
            return
        latest = partial(self._latest, ran.top)
        owed = debts.owed(check, latest, latest("ran", check.run_key))
        if owed.edit and self._scene.was_asked(name, ran.top):
            self.verdict.excused.add(name)
            owed = owed._replace(edit=False)
        if owed.is_anything:
            self._fire(check, hit._replace(owed=owed))

    def _latest(self, top: str, kind: Kind, key: str) -> Moment:
        return self._in_this_call.get((top, kind, key)) or self._scene.latest(top, kind, key)

    def _applies(self, name: str, top: str, folder: str) -> bool:
        check = self._book.checks[name]
        branch = self._branch(top, folder) if check.definition.branch else ""
        applies = _holds_on(check, branch)
        if applies is None:
            self.verdict.unseen.add(name)
        if applies or not check.definition.has_needs:  # on another branch, a ban has been kept
            self.verdict.covered.add(name)
        return bool(applies)

    def _branch(self, top: str, folder: str) -> str | None:
        place = PurePath(os.path.normpath(folder))
        if any(map(place.is_relative_to, self._new_worktrees)):
            return None
        return self._switched.get(top) or self._scene.branch(folder)

    def _is_guarded(self, name: str, check: Compiled, change: Change) -> bool:
        if not check.definition.existing:
            return True
        is_copied_by_glob = change.may_create and "*" in change.path
        is_existing = None if is_copied_by_glob else self._scene.is_existing(change)
        if is_existing is None:
            self.verdict.unseen.add(name)
        return bool(is_existing)

    def _added_line(self, name: str, check: Compiled, change: Change) -> str | None:
        """Empty for a check with no `text`, and None where the change adds no match."""
        if not check.text:
            return ""
        if not change.edits:
            self.verdict.unseen.add(name)
            return None
        before = self._scene.before(change)
        if before is None and any(edit.old == ANY_TEXT for edit in change.edits):
            self.verdict.unseen.add(name)
            return None
        return added_text.added(check.text, added_text.change(change.edits, before), self._budget)

    def _fire(self, check: Compiled, hit: Hit) -> None:
        if not (check.definition.remind and self._scene.was_reminded(hit.check)):
            self.verdict.hits.setdefault(hit.check, hit)


def _written(words: list[str]) -> str:
    return " ".join(word if word.split() == [word] else f'"{word}"' for word in words)
