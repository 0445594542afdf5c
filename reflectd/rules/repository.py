"""The rules in a repository's branches, and in the commits since the oldest watched rule."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from reflectd import hosts
from reflectd.rules import own_file, section
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.section import Item
from reflectd.rules.sources import Sources, real
from reflectd.store.worktrees import Worktree
from reflectd.system import git
from reflectd.system.git import Commit

Lines = dict[str, Item]
"""The rules in one revision's files, by spelling."""

_PARTS_OF_A_STASH = ("index on ", "untracked files on ")


class Step(NamedTuple):
    """What one commit did to the rules."""

    commit: Commit
    before: Lines
    after: Lines

    @property
    def came(self) -> list[Item]:
        return [item for spelling, item in self.after.items() if spelling not in self.before]

    @property
    def went(self) -> list[Item]:
        return [item for spelling, item in self.before.items() if spelling not in self.after]


class Repository:
    def __init__(self, sources: Sources, ledger: Ledger, standing: list[Worktree]) -> None:
        """Raises `git.Unanswered`, as any method may."""
        self.root = standing[0].root
        self._names = _file_names(sources, ledger)
        self._since = min(map(kept_at, ledger.watched().values()))
        self._standing = standing
        self._lines: dict[str, Lines] = {}
        self._files: set[tuple[str, str]] = set()

        branches = git.branches(self.root)
        self.defaults = git.default_branches(branches)
        self.origins = [name for name in self.defaults if name.startswith("refs/remotes/")]
        self.heads = {each.key: each.applied or each.branch for each in standing}
        self.local = [branch.name for branch in branches if branch.is_local]
        # A remote may have thousands of branches, and an idle one cannot have a new rule.
        self.branches = [b.name for b in branches if b.is_local or b.time >= self._since]
        commits = git.commits_to(self.root, self._names, self._since, git.ALL_BRANCHES)
        self._is_cut_short = len(commits) == git.MOST_COMMITS
        self._steps = self._read(commits, [*self.defaults, *self.branches, *self.heads.values()])

    def steps(self, history: History) -> list[Step]:
        """Those on any branch since the rule was kept. The oldest comes first."""
        return [step for step in self._steps if step.commit.time >= kept_at(history)]

    def holders(self, revisions: Collection[str], spellings: Collection[str]) -> list[str]:
        return [each for each in revisions if has(self._lines[each], spellings)]

    def tracks(self, worktree: Worktree, name: str) -> bool:
        return (self.heads[worktree.key], name) in self._files

    def is_made_where_it_stood(self, step: Step, history: History) -> bool:
        """Whether it came from a worktree that had the line, and that git had left alone."""
        marks = ((each, history.seen.get(each.key)) for each in self._standing)
        return any(step.commit.id in each.commits_since(mark) for each, mark in marks if mark)

    def is_on_default(self, step: Step) -> bool:
        return step.commit.id in self._default_commits

    def default_ever_had(self, history: History, spellings: Collection[str]) -> bool:
        if self.holders(self.defaults, spellings):
            return True
        held = [step for step in self.steps(history) if has(step.after, spellings)]
        if any(map(self.is_on_default, held)):
            return True
        if not self._is_cut_short:
            return False
        return git.ever_had(self.root, self._names, kept_at(history), self.defaults, history.text)

    def addings(self, spellings: Collection[str]) -> Iterator[Commit]:
        """The commits that added such a line, even on a branch that has been deleted."""
        for step in (*self._steps, *self._logged_steps):
            if has(step.after, spellings) and not has(step.before, spellings):
                yield step.commit

    @cached_property
    def _default_commits(self) -> set[str]:
        commits = git.commits_to(self.root, self._names, self._since, self.defaults)
        return {commit.id for commit in commits}

    @cached_property
    def _logged_steps(self) -> list[Step]:
        commits = git.commits_to(self.root, self._names, self._since, git.ALL_REFLOGS)
        return self._read([c for c in commits if not c.message.startswith(_PARTS_OF_A_STASH)], [])

    def _read(self, commits: list[Commit], others: list[str]) -> list[Step]:
        revisions = [*others, *(each.id for each in commits), *(each.parent for each in commits)]
        lines: dict[str, Lines] = {each: {} for each in revisions if each not in self._lines}
        parsed: dict[tuple[str, str], Lines] = {}  # most commits share most files
        for (revision, name), text in git.texts(self.root, list(lines), self._names).items():
            if (name, text) not in parsed:
                items = section.items(text, own_file.is_own(self.root / name))
                parsed[name, text] = {item.spelling: item for item in items}
            lines[revision] |= parsed[name, text]
            self._files.add((revision, name))
        self._lines |= lines
        return [Step(each, self._lines[each.parent], self._lines[each.id]) for each in commits]


def has(lines: Lines, spellings: Collection[str]) -> bool:
    return not lines.keys().isdisjoint(spellings)


def kept_at(history: History) -> int:
    return int(history.kept_at.timestamp()) if history.kept_at else 0


def _file_names(sources: Sources, ledger: Ledger) -> list[str]:
    """Where rules have stood, and where a commit may have moved them."""
    root = sources.project.root
    paths = {root / each.file for each in ledger.history.values() if each.file}
    for host in hosts.ALL:
        paths.update(place.path for place in host.instructions.places(sources.site, "project"))
    paths.update([real(path) for path in paths])
    return sorted(str(path.relative_to(root)) for path in paths if path.is_relative_to(root))
