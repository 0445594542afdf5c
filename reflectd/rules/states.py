"""How a rule's state changes with its line, and with what git says. `ledger.State` lists them."""

from reflectd.rules.ledger import History
from reflectd.rules.survey import Finding
from reflectd.store import records
from reflectd.store.worktrees import Worktree


def keep(history: History, worktree: Worktree) -> None:
    """The user has asked for the rule whose line was just seen."""
    history.accepted = True
    if _is_gits(history, worktree):
        history.state = "unmerged"
        history.kept_at = records.now()
        history.seen[worktree.key] = worktree.reflog_size


def line_seen(history: History, worktree: Worktree) -> None:
    is_put_back = history.state == "deleted" and _head_is_unmoved(history, worktree)
    if _is_gits(history, worktree) and (history.awaits_merge or is_put_back):
        history.state = "unmerged"
        history.seen[worktree.key] = worktree.reflog_size
        return
    _file(history)
    if history.is_in_worktrees:
        history.seen[worktree.key] = None


def is_deleted(history: History, worktree: Worktree, finding: Finding | None) -> bool:
    """Whether a person took out the line that this worktree lacks, by hand or with a commit."""
    if not _is_gits(history, worktree):
        return True
    if not history.awaits_merge:
        return worktree.key in history.seen
    if _head_is_unmoved(history, worktree):
        return True
    if finding is None:
        return False
    return worktree.key in finding.heads or (worktree.key in history.seen and finding.was_removed)


def line_deleted(history: History, worktree: Worktree) -> None:
    if history.awaits_merge:
        history.seen = dict.fromkeys(history.seen)
        history.seen[worktree.key] = worktree.reflog_size
    history.state = "deleted"


def line_left_with_git(history: History, worktree: Worktree) -> None:
    if not _head_is_unmoved(history, worktree):
        history.seen.pop(worktree.key, None)


def conclude(history: History, finding: Finding) -> None:
    """For a rule that awaits its merge, once every worktree that had its line has been read."""
    # A squash merge leaves no trace of its source. Only a line on a branch can have had one.
    if finding.is_merged or (finding.seems_merged and finding.is_on_a_branch):
        _file(history)
    elif history.seen:
        history.state = "unmerged"
    elif finding.was_removed:
        history.state = "deleted"
    elif finding.is_on_a_branch and not finding.may_be_merged:
        history.state = "unmerged"
    else:
        history.state = "taken"


def _file(history: History) -> None:
    history.state = "filed"
    history.seen = dict.fromkeys(history.seen)


def _is_gits(history: History, worktree: Worktree) -> bool:
    return history.is_in_worktrees and worktree.is_in_git


def _head_is_unmoved(history: History, worktree: Worktree) -> bool:
    """Since the line was last seen here. Without a reflog that cannot be known."""
    size = history.seen.get(worktree.key)
    return size is not None and size == worktree.reflog_size
