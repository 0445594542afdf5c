"""How a project rule's state changes. `ledger.State` lists the states.

A rule that the user keeps is *watched* until it is on the default branch for good. Three
witnesses say what becomes of it meanwhile:

- each worktree's file says whether the line is there;
- that worktree's reflog says whether git can have taken a missing line, or a person must have;
- the commits say where else the line is. That is a `Finding`, and a hook has none.

Where they leave it open, the rule is sent and the user is told.
"""

from reflectd.rules.ledger import History
from reflectd.rules.survey import Finding
from reflectd.store import records
from reflectd.store.worktrees import Worktree
from reflectd.text.redact import redact

# What the user asks for.


def keep(history: History, worktree: Worktree) -> None:
    """The user has asked for the rule whose line was just seen."""
    history.accepted = True
    if _is_gits(history, worktree):
        _begin_to_wait(history)
        history.seen[worktree.key] = worktree.mark


def edit(history: History, worktree: Worktree, holder: Worktree | None) -> None:
    """A new wording waits for a merge of its own. `holder` has the file that was edited, if any."""
    if _is_gits(history, worktree):
        history.accepted = True
        history.was_written = holder is not None
        history.seen = {holder.key: holder.mark} if holder else {}
        _begin_to_wait(history)


# What a worktree's file shows.


def line_seen(history: History, worktree: Worktree) -> None:
    history.was_written = True
    is_back = history.state == "deleted" and history.seen.get(worktree.key) is not None
    if is_back or history.state == "taken":
        history.state = "unmerged"
    if history.is_watched and _is_gits(history, worktree):
        history.seen[worktree.key] = worktree.mark
        return
    if history.is_watched and _is_jjs(history, worktree):
        return
    _file(history)
    if history.is_in_worktrees:
        history.seen[worktree.key] = None


def reworded(history: History) -> None:
    """No worktree has been seen with the new wording, so none can have lost it."""
    if history.state != "filed":
        history.seen = {}


def is_deleted(history: History, worktree: Worktree, finding: Finding | None) -> bool:
    """Whether a person took out the line that this worktree lacks, by hand or with a commit."""
    was_here = worktree.key in history.seen
    if _is_jjs(history, worktree):
        return was_here and not history.is_watched
    if not _is_gits(history, worktree):
        return True
    if not history.is_watched:
        return was_here
    mark = history.seen.get(worktree.key)
    if mark and worktree.is_untouched_since(mark):
        return True
    if finding is None:
        return False
    return worktree.key in finding.left_in or (was_here and finding.was_removed)


def line_deleted(history: History, worktree: Worktree) -> None:
    """A watched rule keeps a mark here alone. If its line comes back here, it waits again."""
    if history.is_watched:
        history.seen = dict.fromkeys(history.seen)
        history.seen[worktree.key] = worktree.mark
    history.state = "deleted"


def line_left_with_git(history: History, worktree: Worktree) -> None:
    mark = history.seen.get(worktree.key)
    if not (mark and worktree.is_untouched_since(mark)):
        history.seen.pop(worktree.key, None)


# What the commits show.


def conclude(history: History, finding: Finding) -> None:
    """For a watched rule, once every worktree that had its line has been read."""
    history.lookalike = redact(finding.lookalike)
    if finding.is_unpushed:
        history.state = "unpushed"
    elif finding.is_merged:
        _file(history)
    elif finding.was_removed and not history.seen:
        history.state = "deleted"
    elif finding.lookalike:
        history.state = "doubted"
    elif history.seen or finding.is_on_a_branch or not history.was_written:
        history.state = "unmerged"
    elif history.state != "taken":
        history.state = "taken"
        history.takings += 1


def _begin_to_wait(history: History) -> None:
    history.state = "unmerged"
    history.kept_at = records.now()


def _file(history: History) -> None:
    history.state = "filed"
    history.seen = dict.fromkeys(history.seen)


def _is_gits(history: History, worktree: Worktree) -> bool:
    return history.is_in_worktrees and worktree.is_in_git


def _is_jjs(history: History, worktree: Worktree) -> bool:
    """Such a workspace has no reflog, so its file says nothing of a rule that git watches."""
    return history.is_in_worktrees and worktree.is_jj
