"""What git knows of a rules file and its lines."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from pathlib import Path

from reflectd.rules import sameness, section
from reflectd.rules.ledger import History
from reflectd.system import git

Edits = dict[str, list[tuple[str, str]]]
"""By a rule's date: "+" or "-", and its first line. The newest first."""


class Commits:
    """Asks git the same few questions, however many rules are missing."""

    def __init__(self, root: Path, missing: Iterable[History], usual_files: list[str]) -> None:
        self._root, histories = root, list(missing)
        self._files = sorted({*usual_files, *(h.file for h in histories if _is_relative(h.file))})
        self._earliest = min((h.date for h in histories if h.date), default="")

    def had_here(self, history: History) -> bool:
        return bool(_signs(self._here, history))

    def has_elsewhere(self, history: History) -> bool:
        """On a branch that is not merged into this one, or in a stash."""
        return _signs(self._elsewhere, history)[:1] == ["+"]

    @cached_property
    def _here(self) -> Edits:
        return self._edits("HEAD")

    @cached_property
    def _elsewhere(self) -> Edits:
        stashes = git.stashes(self._root)
        stashed = self._edits("--no-walk", "-m", "--first-parent", *stashes) if stashes else {}
        edits = self._edits("--branches", *stashes, "--not", "HEAD")
        return {day: stashed.get(day, []) + edits.get(day, []) for day in {*stashed, *edits}}

    def _edits(self, *revisions: str) -> Edits:
        try:
            since = [f"--since={date.fromisoformat(self._earliest) - timedelta(2)}"]
        except (ValueError, OverflowError):
            since = []
        edits: Edits = {}
        patches = git.patches(self._root, [*since, *revisions], self._files)
        for line in patches.splitlines():
            if line.startswith(("+", "-")) and (match := section.DATED.match(line[1:])):
                edits.setdefault(match[1], []).append((line[0], sameness.normalise(match[2])))
        return edits


def written_at(file: Path, line: int) -> datetime:
    """The latest moment at which a line can have been written."""
    moment = file.stat().st_mtime
    with suppress(git.Unanswered):
        moment = min(moment, git.authored_at(file, line) or moment)
    return datetime.fromtimestamp(moment, UTC)


def is_ignored(file: Path) -> bool:
    try:
        return git.is_ignored(file)
    except git.Unanswered:
        return False


def folders_with(root: Path, names: Iterable[str]) -> set[Path]:
    globs = [f":(glob)**/{name}" for name in names]
    return {(root / name).parent for name in git.files(root, *globs)}


def _signs(edits: Edits, history: History) -> list[str]:
    text = sameness.normalise(history.text)
    return [sign for sign, line in edits.get(history.date, ()) if text.startswith(line)]


def _is_relative(file: str) -> bool:
    return bool(file) and not file.startswith("/")
