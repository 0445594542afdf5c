"""What git knows of the rules that wait for a merge. It is asked before any lock is taken."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from reflectd import hosts
from reflectd.rules import edits, own_file, section
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.section import Item
from reflectd.rules.sources import Sources, real
from reflectd.store import worktrees
from reflectd.store.worktrees import Worktree
from reflectd.system import git

Lines = dict[str, Item]
"""The rules in one commit's files, by spelling."""


@dataclass
class Finding:
    spellings: list[str]
    """Its own, and those that commits put in its place."""
    lookalikes: set[str] = field(default_factory=set)
    """New lines of its date and with its words, such as a reworded squash merge leaves."""
    arrivals: set[str] = field(default_factory=set)
    """All the new lines of its date and category that this user did not keep."""
    was_removed: bool = False
    """By the last commit that touched it."""
    heads: set[str] = field(default_factory=set)
    """The worktrees whose HEAD has it."""
    is_on_a_branch: bool = False
    is_merged: bool = False
    seems_merged: bool = False
    """The default branch has one of its lookalikes."""
    may_be_merged: bool = False
    """The default branch has one of its arrivals."""

    def is_among(self, lines: Lines) -> bool:
        return not lines.keys().isdisjoint([*self.spellings, *self.lookalikes])

    def stands_in(self, lines: Lines) -> bool:
        return not lines.keys().isdisjoint(self.spellings)


class Survey(NamedTuple):
    worktrees: list[Worktree]
    """As they were before git was asked. The findings hold only while no HEAD moves."""
    findings: dict[str, Finding]


NONE = Survey([], {})


def take(sources: Sources, ledger: Ledger) -> Survey:
    """Finds nothing unless git answers every question."""
    waiting = {rule_id: each for rule_id, each in ledger.history.items() if each.awaits_merge}
    if not waiting or git.is_hurried():
        return NONE
    standing = worktrees.listed(sources.project.root)
    try:
        return Survey(standing, _find(sources, ledger, waiting, standing))
    except git.Unanswered:
        return NONE


def _find(
    sources: Sources, ledger: Ledger, waiting: dict[str, History], standing: list[Worktree]
) -> dict[str, Finding]:
    root = sources.project.root
    names = _file_names(sources, ledger)
    since = min(map(_kept_at, waiting.values()))
    branches = git.branches(root)
    defaults = git.default_branches(branches)
    # A remote may have thousands of branches, and an idle one cannot have a new rule.
    recent = [branch.name for branch in branches if branch.is_local or branch.time >= since]
    commits = git.commits_to(root, names, since)
    heads = {each.key: each.branch for each in standing} | {standing[0].key: "HEAD"}
    revisions = [*defaults, *recent, *heads.values()]
    for commit in commits:
        revisions += [commit.parent, commit.id]
    lines = _lines_at(sources, revisions, names)

    findings = {rule_id: Finding(each.spelled(rule_id)) for rule_id, each in waiting.items()}
    for commit in commits:
        kept = {rule_id: each for rule_id, each in waiting.items() if _kept_at(each) <= commit.time}
        _replay(lines[commit.parent], lines[commit.id], ledger, kept, findings)
    merged = {spelling: item for name in defaults for spelling, item in lines[name].items()}
    for finding in findings.values():
        finding.heads = {key for key, head in heads.items() if finding.stands_in(lines[head])}
        finding.is_on_a_branch = any(finding.stands_in(lines[name]) for name in recent)
        finding.is_merged = finding.stands_in(merged)
        finding.seems_merged = finding.is_among(merged)
        finding.may_be_merged = not finding.arrivals.isdisjoint(merged)
    return findings


def _replay(
    before: Lines,
    after: Lines,
    ledger: Ledger,
    kept: dict[str, History],
    findings: dict[str, Finding],
) -> None:
    """Notes what one commit did to the rules that had been kept by then."""
    known = ledger.by_spelling()
    went = [item for spelling, item in before.items() if spelling not in after]
    came = [item for spelling, item in after.items() if spelling not in before]
    unknown = [item for item in came if item.spelling not in known]
    successors = edits.successors(went, unknown)
    for rule_id in kept:
        spellings = findings[rule_id].spellings
        spellings += [successors[each] for each in spellings if each in successors]

    absent = {i: each for i, each in kept.items() if not findings[i].is_among(before | after)}
    new = [item for item in unknown if item.spelling not in successors.values()]
    for rule_id, position in edits.by_words(absent, dict(enumerate(new))).items():
        findings[rule_id].lookalikes.add(new[position].spelling)

    for rule_id, history in kept.items():
        finding = findings[rule_id]
        if finding.is_among(before) != finding.is_among(after):
            finding.was_removed = finding.is_among(before)
        if not finding.is_among(after):
            finding.arrivals.update(_arrivals(history, came, ledger, known))


def _arrivals(
    history: History, came: list[Item], ledger: Ledger, known: dict[str, str]
) -> Iterator[str]:
    for item in came:
        is_kept = item.spelling in known and ledger.history[known[item.spelling]].accepted
        if (item.date, item.category) == (history.date, history.category) and not is_kept:
            yield item.spelling


def _kept_at(history: History) -> int:
    return int(history.kept_at.timestamp()) if history.kept_at else 0


def _file_names(sources: Sources, ledger: Ledger) -> list[str]:
    """Where rules have stood, and where a commit may have moved them."""
    root = sources.project.root
    paths = {root / each.file for each in ledger.history.values() if each.file}
    for host in hosts.ALL:
        paths.update(place.path for place in host.instructions.places(sources.site, "project"))
    paths.update([real(path) for path in paths])
    return sorted(str(path.relative_to(root)) for path in paths if path.is_relative_to(root))


def _lines_at(sources: Sources, revisions: list[str], names: list[str]) -> dict[str, Lines]:
    root = sources.project.root
    parse = lru_cache(maxsize=None)(section.items)  # most commits share most files
    lines: dict[str, Lines] = {revision: {} for revision in revisions}
    for (revision, name), text in git.texts(root, list(lines), names).items():
        for item in parse(text, own_file.is_own(root / name)):
            lines[revision][item.spelling] = item
    return lines
