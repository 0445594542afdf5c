"""Which candidates the agent has logged as defects already, while it worked."""

from bisect import bisect_right
from datetime import UTC, datetime

from reflectd.tasks import commands
from reflectd.tasks.clock import Timed
from reflectd.tasks.record import Candidate, Defect, Task

_LIKELIEST_FIRST = ("failed check", "redirection", "failed call")
_NEVER = datetime.max.replace(tzinfo=UTC)


def match(task: Task, session: list[Timed]) -> None:
    """A defect explains one candidate: the one being dealt with when it was logged or fixed."""
    confirmed = {candidate.defect for candidate in task.candidates}
    free = [candidate for candidate in reversed(task.candidates) if not candidate.defect]
    free.sort(key=lambda candidate: _LIKELIEST_FIRST.index(candidate.kind))
    prompts = _new_subjects(session)
    work = [at for at, entry in session if entry.is_edit or commands.checks_in(entry)]
    steps = sorted(prompts + work)
    for candidate in task.candidates:
        candidate.logged_as = None
    for defect in task.defects:
        if defect.number in confirmed:
            continue
        for candidate in free:
            moves = prompts if candidate.kind == "redirection" else steps
            if _explains(defect, candidate, _left_behind(candidate, moves)):
                candidate.logged_as = defect.number
                free.remove(candidate)
                break


def _explains(defect: Defect, candidate: Candidate, until: datetime) -> bool:
    moments = [defect.found]
    if defect.fixed and candidate.kind == "failed check":
        moments.append(defect.fixed)
    return any(candidate.found <= moment <= until for moment in moments)


def _left_behind(candidate: Candidate, moves: list[datetime]) -> datetime:
    """When the agent went on to something else."""
    position = bisect_right(moves, candidate.fixed or candidate.found)
    return _NEVER if candidate.unresolved or position == len(moves) else moves[position]


def _new_subjects(session: list[Timed]) -> list[datetime]:
    """The prompts, but for those that say why the user has just stepped in."""
    found = []
    is_reason_due = False
    for at, entry in session:
        if entry.kind == "prompt" and not is_reason_due:
            found.append(at)
        if entry.kind in ("rejection", "interrupt", "prompt", "answer", "call"):
            is_reason_due = entry.kind in ("rejection", "interrupt")
    return found
