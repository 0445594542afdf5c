"""What a call does, in order: the commands that it runs, and the files that it changes."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from reflectd.checks.book import Book, Match
from reflectd.checks.roots import File, Roots
from reflectd.checks.shell.moves import Move
from reflectd.checks.shell.simple import START, TOP
from reflectd.conversation.entries import Edit, Entry

_WRITES = re.compile(r"""(?i)write|dump|replace|rename|inplace|["'][wax]\+?b?["']|\+\+\+ """)


class Ran(NamedTuple):
    order: int
    match: Match
    top: str
    """The worktree in which it runs. Empty outside the project."""
    folder: str
    is_placed: bool
    """Where its folder cannot be told, those two are the call's."""
    branch: str
    """The one that it switches to, if any."""


class Change(NamedTuple):
    order: int
    path: str
    file: File
    edits: tuple[Edit, ...]
    """Empty where the text cannot be told."""
    by_hand: bool = True
    """Only such a change breaks a ban."""
    is_exempt: bool = False
    may_create: bool = False
    """It goes through the shell, which does not say whether the file was there."""
    is_recorded: bool = False

    @property
    def creates(self) -> bool:
        return any(edit.creates for edit in self.edits)


class Acts(NamedTuple):
    in_order: list[Ran | Change]
    is_partial: bool = False
    """An inline script or a command may change files that the call does not name."""
    may_run_an_editor: bool = False
    """So may a formatter, or a script from a file."""
    has_an_inline_script: bool = False
    new_worktrees: tuple[str, ...] = ()
    """Those that it adds. Their branches are not on disk yet."""

    @property
    def changes(self) -> list[Change]:
        return [act for act in self.in_order if isinstance(act, Change)]


NONE = Acts([])
"""Most calls do nothing that matters to any check."""


def named(book: Book, call: Entry, roots: Roots) -> Acts:
    """All that is known before the call runs. Raises `TooHard`."""
    if call.action == "shell":
        matches = book.matches(call.text)
        return _of_script(matches, call.cwd, roots) if matches else NONE
    if not (book.watched or book.on_files):
        return NONE
    by_file = _by_file(call.edits, call.cwd).items()
    changes = [Change(0, path, roots.file(path), edits) for path, edits in by_file]
    return Acts([change for change in changes if change.file.top])


def recorded(book: Book, call: Entry, result: Entry, roots: Roots) -> list[Change]:
    """What the host saw change during a shell call. That may be another process's work."""
    if call.action != "shell" or not result.edits:
        return []
    matches = book.matches(call.text, even_if_idle=True)
    writers = [match for match in matches if match.role != "reader" or match.writes]
    is_exempt = not writers or any(match.is_exempt for match in writers)
    has_rivals = any(match.role not in ("inline", "tester", "reader") for match in writers)
    changes = []
    for path, edits in _by_file(result.edits, call.cwd).items():
        change = Change(len(matches), path, roots.file(path), edits, is_recorded=True)
        change = change._replace(by_hand=False, is_exempt=is_exempt)
        for order, match in enumerate(matches):
            if _is_its_work(match, change, call.cwd, roots, has_rivals=has_rivals):
                change = change._replace(order=order, by_hand=True, is_exempt=False)
        changes.append(change)
    return [change for change in changes if change.file.top]


def _is_its_work(match: Match, change: Change, cwd: str, roots: Roots, *, has_rivals: bool) -> bool:
    """An inline script made a change if it names the file, or if nothing else could have."""
    if match.role != "inline" or match.steps:
        return False
    if not _hides_its_targets(match):
        targets = (_absolute(write.path, cwd, roots) for write in match.writes if write.path)
        return change.file in map(roots.file, targets)
    if not has_rivals:
        return True
    folder = _absolute(match.folder or "", cwd, roots)
    spellings = "|".join(map(re.escape, (change.path, os.path.relpath(change.path, folder))))
    is_named = re.search(rf"(?<![\w./-])(?:\./)?(?:{spellings})(?![\w./-])", match.script)
    return bool(is_named and _WRITES.search(match.script))


def _hides_its_targets(match: Match) -> bool:
    paths = [write.path for write in match.writes if write.by_hand]
    if None in paths:
        return True
    return match.role == "inline" and (not paths or any("*" in str(path) for path in paths))


def _of_script(matches: list[Match], cwd: str, roots: Roots) -> Acts:
    acts: list[Ran | Change] = []
    new_worktrees = []
    logs: set[File] = set()
    for order, match in enumerate(matches):
        if match.checks or match.steps or match.move:
            folder = _absolute(match.folder or "", cwd, roots)
            branch = _branch(match.move, folder)
            is_placed = match.folder is not None
            acts.append(Ran(order, match, roots.top_of(folder), folder, is_placed, branch))
            if match.move and match.move.new_worktree:
                new_worktrees.append(os.path.join(folder, match.move.new_worktree))
        for change in _changes(order, match, cwd, roots):
            if change.is_exempt:
                logs.add(change.file)
            is_tidying = not change.by_hand and change.file in logs
            acts.append(change._replace(is_exempt=True) if is_tidying else change)
    others = [match for match in matches if not match.steps]
    return Acts(
        acts,
        is_partial=any(map(_hides_its_targets, others)),
        may_run_an_editor=any(match.role == "editor" for match in others),
        has_an_inline_script=any(match.role == "inline" for match in others),
        new_worktrees=tuple(map(os.path.normpath, new_worktrees)),
    )


def _branch(move: Move | None, folder: str) -> str:
    if move is None or (move.may_be_a_file and os.path.lexists(os.path.join(folder, move.branch))):
        return ""
    return move.branch


def _changes(order: int, match: Match, cwd: str, roots: Roots) -> Iterator[Change]:
    for write in match.writes:
        if write.path is None:
            continue
        path = _absolute(write.path, cwd, roots)
        if write.source and os.path.isdir(path):
            path = os.path.join(path, write.source)
        file = roots.file(path)
        if file.top:
            is_exempt = match.is_exempt or write.is_litter
            yield Change(order, path, file, write.edits, write.by_hand, is_exempt, write.may_create)


def _absolute(path: str, cwd: str, roots: Roots) -> str:
    if path.startswith(TOP):
        return (roots.top_of(cwd) or cwd) + path.removeprefix(TOP)
    if path.startswith(START):
        return cwd + path.removeprefix(START)
    return os.path.join(cwd, path)


def _by_file(edits: tuple[Edit, ...], cwd: str) -> dict[str, tuple[Edit, ...]]:
    found: dict[str, list[Edit]] = {}
    for edit in edits:
        found.setdefault(os.path.join(cwd, edit.path), []).append(edit)
    return {path: tuple(its_own) for path, its_own in found.items()}
