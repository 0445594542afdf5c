"""What reflectd knows of a project's rules, or the user's, beyond the lines in their files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, Field

from reflectd.rules import sameness
from reflectd.rules.moved_check import MovedCheck
from reflectd.rules.recurrence import Recurrence as Recurrence
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.store.worktrees import Mark
from reflectd.system import files, paths, spares
from reflectd.text.redact import redact

_UNDO_DEPTH = 50

State = Literal[
    "unmerged",  # kept by this user and not on the default branch yet, so sent in every worktree
    "taken",  # the same, but git took its line away, and the user is told
    "doubted",  # the same, but the default branch may have it in other words, and the user is told
    "unpushed",  # on the local default branch alone: as if filed, but a reset can take it off again
    "filed",  # it holds where a file has its line, and nowhere else
    "deleted",  # its line was taken out, by hand or by a commit
    "forgotten",  # a command removed or replaced it
    "undone",  # its adding was taken back
]


class History(Model):
    text: str
    state: State = "filed"
    session: str = ""
    """Where it came from. The correction that made a rule is no recurrence of it."""
    said: str = ""
    """The user's words that led to it."""
    added: AwareDatetime | None = None
    replaces: str = ""
    recurrences: list[Recurrence] = Field(default_factory=list)
    check_proposed: bool = False
    spellings: list[str] = Field(default_factory=list)
    """The hash of each wording that it has had, the latest last. Each works as its id."""
    accepted: bool = False
    """This user asked for it, so the note carries it to a host that does not load its file."""
    kept_at: AwareDatetime | None = None
    """When it began to await its merge. Earlier commits say nothing of it."""
    was_written: bool = True
    """False for a wording that `rule edit` gave it while no file had its line."""
    takings: int = 0
    """How often git has taken its line. The user is told of each time."""
    lookalike: str = ""
    """While it is doubted, the rule on the default branch that may be this one."""
    by_hand: bool = False
    missed_since: AwareDatetime | None = None
    """When it was first found gone. The user's words stay for a while after that."""

    # Where it last stood.
    file: str = ""
    """Relative for a file that each worktree has its own copy of."""
    date: str = ""
    category: str = ""
    position: int = 0
    paths: list[str] = Field(default_factory=list)
    seen: dict[str, Mark | None] = Field(default_factory=dict)
    """The worktrees that had its line. While it is watched, with how far git's logs went then."""

    @property
    def awaits_merge(self) -> bool:
        return self.state in ("unmerged", "taken", "doubted")

    @property
    def is_watched(self) -> bool:
        """git is asked about it, and only its latest wording counts as its line."""
        return self.awaits_merge or self.state == "unpushed"

    @property
    def is_gone(self) -> bool:
        return self.state in ("deleted", "forgotten", "undone")

    @property
    def is_in_worktrees(self) -> bool:
        return bool(self.file) and not self.file.startswith("/")

    def spelled(self, rule_id: str) -> list[str]:
        return list(self.spellings or [rule_id])

    def spell(self, rule_id: str, text: str) -> None:
        spelling = sameness.identity(text)
        if self.spellings[-1:] != [spelling]:
            earlier = [each for each in self.spelled(rule_id) if each != spelling]
            self.spellings = [*earlier, spelling]
        if self.text != text:
            self.text = redact(text)

    def supersedes(self, spelling: str) -> bool:
        """Whether that is an earlier wording of it, or the rule that it replaces."""
        if spelling in self.spellings[:-1]:
            return True
        return bool(self.replaces) and spelling == sameness.identity(self.replaces)


class Splice(Model):
    """How to take back an edit of one file. Only the differing middle is kept."""

    path: str = ""
    digest: str = ""
    start: int = 0
    end: int = 0
    was: str = ""
    created: bool = False
    digest_before: str = ""
    """By this, undo knows an edit that a kill prevented, or that it has taken back already."""

    @classmethod
    def between(cls, before: str, after: str, path: Path) -> "Splice":
        start = len(os.path.commonprefix([before, after]))
        shared_end = len(os.path.commonprefix([before[start:][::-1], after[start:][::-1]]))
        return cls(
            path=str(path),
            digest=records.digest(after),
            digest_before=records.digest(before),
            start=start,
            end=len(after) - shared_end,
            was=before[start : len(before) - shared_end],
            created=not path.exists(),
        )


class Change(Model):
    """One step for `undo`."""

    summary: str
    splices: list[Splice] = Field(default_factory=list)
    before: dict[str, History] = Field(default_factory=dict)
    user_before: dict[str, History] = Field(default_factory=dict)
    """The touched rules as the project's ledger had them, and as the user's did."""
    spellings: list[str] = Field(default_factory=list)
    """Those that it left in the user's files."""
    scopes: list[str] = Field(default_factory=lambda: ["project"])
    checks: list[MovedCheck] = Field(default_factory=list)
    at: float = 0
    project: str = ""
    """For a step in the user's ledger, the project from which it was made."""
    root: str = ""
    worktree: str = ""


class Extracted(Model):
    rules: int = 0
    """How many an extractor has drawn from the session, which `rules.max_per_session` limits."""


class Ledger(Record):
    history: dict[str, History] = Field(default_factory=dict)
    """Of every rule seen in the file, so that one the user deleted does not come back by itself."""
    changes: list[Change] = Field(default_factory=list)
    sessions: dict[str, Extracted] = Field(default_factory=dict)
    followed_links: list[str] = Field(default_factory=list)
    packages: list[str] = Field(default_factory=list)
    """The folders with an instruction file of their own, for hooks, which cannot ask git."""
    unquoted: list[str] = Field(default_factory=list)
    """The gone rules whose quotes have been taken out of this project's seeds too."""
    surveyed: dict[str, Mark] = Field(default_factory=dict)
    """For each worktree, how far git's logs went when git was last asked about the rules."""

    def watched(self) -> dict[str, History]:
        return {rule_id: each for rule_id, each in self.history.items() if each.is_watched}

    def by_spelling(self) -> dict[str, str]:
        """The id for each hash. A rule's latest wording beats another's earlier one.

        Between equals, the rule that this user kept wins.
        """
        ranked = sorted(self.history.items(), key=lambda entry: entry[1].accepted)
        all_of = {rule_id: each.spelled(rule_id) for rule_id, each in ranked}
        found = {spelling: rule_id for rule_id, each in all_of.items() for spelling in each}
        return found | {each[-1]: rule_id for rule_id, each in all_of.items()}


Ledgers = tuple[Ledger, Ledger]
"""The project's and the user's."""


def path_of(project: Project) -> Path:
    return project.data / "rules.json"


def load(project: Project) -> Ledger:
    return Ledger.load_or_new(path_of(project))


def users_path() -> Path:
    """Its lock guards every change to a rule, because projects can share a rules file."""
    return paths.data() / "rules.json"


@contextmanager
def locked(project: Project) -> Iterator[Ledgers]:
    spares.sweep()
    with (
        files.lock(users_path().with_suffix(".lock")),
        files.lock(path_of(project).with_suffix(".lock")),
        files.all_or_nothing(),
    ):
        ledgers = both(project)
        before = [each.model_dump() for each in ledgers]
        yield ledgers
        if [each.model_dump() for each in ledgers] != before:
            save(project, ledgers)


def save(project: Project, ledgers: Ledgers) -> None:
    for each, path in zip(ledgers, (path_of(project), users_path()), strict=True):
        if each.model_dump() != Ledger.load_or_new(path).model_dump():
            each.save(path)


def save_step(project: Project, ledgers: Ledgers, change: Change) -> None:
    """Before any file changes, so that after a kill undo takes back this change and no other."""
    is_users = "user" in change.scopes
    known = ledgers[1] if is_users else ledgers[0]
    path = users_path() if is_users else path_of(project)
    known.changes = [*known.changes, change][-_UNDO_DEPTH:]
    stored = Ledger.load_or_new(path)
    stored.changes = known.changes
    stored.save(path)


def both(project: Project) -> Ledgers:
    return load(project), Ledger.load_or_new(users_path())
