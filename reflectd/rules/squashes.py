"""Whether a new line is a watched rule reworded, where no commit shows one becoming the other.

A squash merge leaves such a line. So does a teammate with a rule of the same day, so likeness is
not enough without evidence.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reflectd.rules import edits, sameness
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.repository import Repository, Step, has
from reflectd.rules.section import Item
from reflectd.system import git
from reflectd.system.git import Commit

_VERY_CLOSE = 0.65
_MOST_BRANCHES = 3


class Match(NamedTuple):
    line: Item
    is_sure: bool


def is_very_close(one: str, other: str) -> bool:
    return sameness.likeness(one, other) >= _VERY_CLOSE


def find(
    repository: Repository, ledger: Ledger, rule_id: str, spellings: list[str], *, is_gone: bool
) -> Match | None:
    """`is_gone` says that no branch and no worktree has the rule, as after a merged branch."""
    history = ledger.history[rule_id]
    doubt = None
    for step, line, is_alike in _candidates(repository, ledger, rule_id, spellings):
        if is_gone and repository.is_made_where_it_stood(step, history):
            return Match(line, is_sure=True)  # the user reworded it before committing it
        addings = list(repository.addings(spellings))
        if not addings:  # what was never committed cannot have been merged
            continue
        if is_alike and is_gone:
            return Match(line, is_sure=True)
        if not repository.is_on_default(step):
            continue
        authors = {each.author for each in addings}
        is_by_its_author = step.commit.author in authors
        is_plain = is_very_close(history.text, line.text) or (is_alike and is_by_its_author)
        if is_plain or _merges_it(repository, step.commit, authors, spellings):
            return Match(line, is_sure=True)
        if is_alike or is_by_its_author:
            doubt = Match(line, is_sure=False)
    return doubt


def _candidates(
    repository: Repository, ledger: Ledger, rule_id: str, spellings: list[str]
) -> Iterator[tuple[Step, Item, bool]]:
    """For each commit, the new line that might be this rule, and whether their words are alike."""
    history = ledger.history[rule_id]
    for step in repository.steps(history):
        lines = step.before | step.after
        if has(lines, spellings):
            continue
        new = _unexplained(step, ledger, history)
        watched = ledger.watched().items()
        absent = {i: each for i, each in watched if not has(lines, each.spelled(i)[-1:])}
        pairs = edits.by_words(absent, dict(enumerate(new)))
        if rule_id in pairs:
            yield step, new[pairs[rule_id]], True
            continue
        # With no words to go by, one rule and one line must be alone in their date and category.
        rules = [i for i, each in absent.items() if i not in pairs and _is_beside(each, history)]
        unpaired = (item for position, item in enumerate(new) if position not in pairs.values())
        items = [item for item in unpaired if _is_beside(item, history)]
        if rules == [rule_id] and len(items) == 1:
            yield step, items[0], False


def _unexplained(step: Step, ledger: Ledger, history: History) -> list[Item]:
    """The commit's new lines, but for those that are known to be some other rule or wording."""
    known = set(edits.successors(step.went, step.came).values())
    for each in ledger.history.values():
        if each.accepted:
            known.update(each.spellings)
    unknown = (item for item in step.came if item.spelling not in known)
    return [item for item in unknown if not history.supersedes(item.spelling)]


def _is_beside(other: History | Item, history: History) -> bool:
    return (other.date, other.category) == (history.date, history.category)


def _merges_it(
    repository: Repository, commit: Commit, authors: set[str], spellings: list[str]
) -> bool:
    """Evidence that holds whatever the words are."""
    return _merges_their_work(commit, authors) or _carries_its_branch(repository, commit, spellings)


def _merges_their_work(commit: Commit, authors: set[str]) -> bool:
    """A forge keeps the author and commits as itself. Others name the author in the message."""
    if commit.author in authors:
        return commit.committer != commit.author
    return any(f"<{author}>" in commit.message for author in authors)


def _carries_its_branch(repository: Repository, commit: Commit, spellings: list[str]) -> bool:
    """Whether it changes some file just as a branch with the rule does."""
    branches = repository.holders(repository.branches, spellings)[:_MOST_BRANCHES]
    made = git.changes(repository.root, f"{commit.parent}..{commit.id}")
    return any(made & git.changes(repository.root, f"{commit.id}...{name}") for name in branches)
