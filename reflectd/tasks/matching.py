"""Which candidates the agent has logged as defects already, while it worked."""

from bisect import bisect_right
from datetime import UTC, datetime

from reflectd.tasks import commands
from reflectd.tasks.clock import Timed
from reflectd.tasks.record import Candidate, Task

_LIKELIEST_FIRST = ("failed check", "redirection", "failed call")
_NEVER = datetime.max.replace(tzinfo=UTC)


def match(task: Task, session: list[Timed]) -> None:
    """A defect explains one candidate: the one being dealt with when it was logged or fixed."""
    confirmed = {candidate.defect for candidate in task.candidates}
    free = sorted(
        (candidate for candidate in reversed(task.candidates) if not candidate.defect),
        key=lambda candidate: _LIKELIEST_FIRST.index(candidate.kind),
    )
    prompts = _new_subjects(session)
    steps = sorted([*prompts, *(at for at, e in session if e.is_edit or commands.checks_in(e))])
    for candidate in task.candidates:
        candidate.logged_as = None
    for defect in (each for each in task.defects if each.number not in confirmed):
        for candidate in free:
            over = _left_behind(candidate, prompts if candidate.kind == "redirection" else steps)
            moments = (defect.found, defect.fixed if candidate.kind == "failed check" else None)
            if any(moment and candidate.found <= moment <= over for moment in moments):
                candidate.logged_as = defect.number
                free.remove(candidate)
                break


def _left_behind(candidate: Candidate, moves: list[datetime]) -> datetime:
    """When the agent went on to something else."""
    position = bisect_right(moves, candidate.fixed or candidate.found)
    return _NEVER if candidate.unresolved or position == len(moves) else moves[position]


def _new_subjects(session: list[Timed]) -> list[datetime]:
    """The prompts, but for those that say why the user has just stepped in."""
    found, is_reason_due = [], False
    for at, entry in session:
        if entry.kind == "prompt" and not is_reason_due:
            found.append(at)
        if entry.kind in ("rejection", "interrupt", "prompt", "answer", "call"):
            is_reason_due = entry.kind in ("rejection", "interrupt")
    return found
