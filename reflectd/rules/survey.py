"""What git knows of the watched rules. It is asked before any lock is taken."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from reflectd.rules import edits, sameness, squashes
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.repository import Repository, has, kept_at
from reflectd.rules.section import Item
from reflectd.rules.sources import Source, Sources
from reflectd.store import records, worktrees
from reflectd.store.worktrees import Worktree
from reflectd.system import git, hurry

# Where origin has no copy of the default branch, nothing else would ever end the watch.
_WATCHED_WITHOUT_ORIGIN = timedelta(days=14)


@dataclass
class Finding:
    text: str
    """The wording that was asked about."""
    new_text: str
    """The one that commits have put in its place, if any."""
    left_in: set[str]
    """The worktrees in which git left its line. If one lacks it, a person took it out."""
    was_removed: bool
    """By the last commit that touched it."""
    is_on_a_branch: bool
    is_merged: bool
    """The default branch has it, or has had it."""
    is_unpushed: bool
    """Only the local copy of that branch has it."""
    lookalike: str
    """A line on the default branch that may be this rule, though nothing proves it."""

    def is_about(self, history: History | None) -> bool:
        """Another command may have changed the rule while git was asked."""
        return history is not None and history.text == self.text


class Survey(NamedTuple):
    worktrees: list[Worktree]
    """As they were before git was asked. The findings hold only while no HEAD moves."""
    findings: dict[str, Finding]


NONE = Survey([], {})


def take(sources: Sources, ledger: Ledger) -> Survey:
    """Finds nothing unless git answers every question."""
    if not ledger.watched() or hurry.is_on():
        return NONE
    standing = worktrees.listed(sources.project.root)
    of_git = [each for each in standing if not each.is_jj]
    if not of_git:
        return NONE
    findings = {}
    try:
        repository = Repository(sources, ledger, of_git)
        for rule_id, history in ledger.watched().items():
            files = {w: sources.open(w.root / history.file, "project", w.root) for w in of_git}
            findings[rule_id] = _Search(repository, ledger, rule_id, files).finding()
    except git.Unanswered:
        return NONE
    return Survey(standing, findings)


class _Search:
    """Follows one rule through the commits."""

    def __init__(
        self, repository: Repository, ledger: Ledger, rule_id: str, files: dict[Worktree, Source]
    ) -> None:
        self.repository = repository
        self.ledger = ledger
        self.rule_id = rule_id
        self.history = ledger.history[rule_id]
        self.files = files
        self.spellings = self.history.spelled(rule_id)[-1:]
        """Its latest wording, and then those that commits put in its place."""
        self.newest: Item | None = None

    def finding(self) -> Finding:
        repository = self.repository
        self._follow_rewordings()
        is_merged = repository.default_ever_had(self.history, self.spellings)
        lookalike = ""
        if not is_merged:
            lookalike = self._follow_squash()
            is_merged = repository.default_ever_had(self.history, self.spellings)
        new_text = self._new_text(is_merged)
        return Finding(
            text=self.history.text,
            new_text=new_text,
            left_in=self._left_in(sameness.identity(new_text) if new_text else self.spellings[0]),
            was_removed=self._was_removed(),
            is_on_a_branch=bool(repository.holders(repository.branches, self.spellings)),
            is_merged=is_merged,
            is_unpushed=self._is_unpushed(),
            lookalike=lookalike,
        )

    def _follow_rewordings(self) -> None:
        others = self.ledger.by_spelling().keys() - set(self.history.spellings)
        for step in self.repository.steps(self.history):
            came = [item for item in step.came if item.spelling not in others]
            if successor := edits.successors(step.went, came).get(self.spellings[-1]):
                self._became(step.after[successor])

    def _follow_squash(self) -> str:
        """Returns the lookalike, where there is one and it is in doubt."""
        repository = self.repository
        is_held = repository.holders(repository.branches, self.spellings) or self._on_disk()
        match = squashes.find(
            repository, self.ledger, self.rule_id, self.spellings, is_gone=not is_held
        )
        if match is None:
            return ""
        if match.is_sure:
            self._became(match.line)
            self._follow_rewordings()
        elif repository.holders(repository.defaults, [match.line.spelling]):
            return match.line.text
        return ""

    def _became(self, line: Item) -> None:
        self.spellings.append(line.spelling)
        self.newest = line

    def _new_text(self, is_merged: bool) -> str:
        """Words that were only fetched are not sent, and an uncommitted line is newer than any."""
        repository = self.repository
        if self.newest is None or self.newest.spelling == self.spellings[0]:
            return ""
        heads = [repository.heads[worktree.key] for worktree in self._on_disk()]
        if repository.holders(heads, self.spellings[:1]) != heads:
            return ""
        trusted = [*repository.local, *repository.heads.values()]
        if is_merged or repository.holders(trusted, [self.newest.spelling]):
            return self.newest.text
        return ""

    def _on_disk(self) -> list[Worktree]:
        """The worktrees whose file has the wording that was asked about."""
        return [
            worktree
            for worktree, file in self.files.items()
            if any(item.spelling == self.spellings[0] for item in file.items)
        ]

    def _left_in(self, spelling: str) -> set[str]:
        found = set()
        for worktree in self.files:
            head = self.repository.heads[worktree.key]
            if self.repository.holders([head], [spelling]) or self._is_beyond_git(worktree):
                found.add(worktree.key)
        return found

    def _is_beyond_git(self, worktree: Worktree) -> bool:
        """Whether the line stood in an untracked file that is still there."""
        mark = self.history.seen.get(worktree.key)
        if mark is None or worktree.has_stashed_since(mark) or not self.files[worktree].text:
            return False
        if self.repository.tracks(worktree, self.history.file):
            return False
        return not any(self.repository.addings(self.spellings))

    def _was_removed(self) -> bool:
        for step in reversed(self.repository.steps(self.history)):
            had_it = has(step.before, self.spellings)
            if had_it != has(step.after, self.spellings):
                return had_it
        return False

    def _is_unpushed(self) -> bool:
        repository = self.repository
        if not repository.holders(repository.defaults, self.spellings):
            return False
        if repository.origins:
            return not repository.holders(repository.origins, self.spellings)
        age = records.now().timestamp() - kept_at(self.history)
        return age < _WATCHED_WITHOUT_ORIGIN.total_seconds()
