"""Keeping a task's logs while the work goes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from reflectd import hosts
from reflectd.hosts import transcripts
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage
from reflectd.tasks.measure import Measure
from reflectd.tasks.record import Defect, Mark, Task, index_of
from reflectd.tasks.vocabulary import PLAN_SKILL, Phase
from reflectd.text import display
from reflectd.text.redact import redact


def start(
    context: Context, title: str, estimate: float | None, language: str, requirements: str
) -> Task:
    task = Task(
        title=storable("the title", title, limits.TITLE_BYTES, required=True),
        requirements=storable("the requirements", requirements),
        language=storable("the language", language, limits.TITLE_BYTES),
        estimate_minutes=estimate,
        worktree=context.project.worktree,
        marks=[Mark(phase="planning", at=_planning_began(context))],
        planned=records.now(),
    )
    with storage.locked(context.project):
        if other := storage.open_task(context.project, surely=True):
            raise ReflectdError(
                f"the task “{display.line(other.title, 60)}” is still open; the user can end it "
                f"with {skill(context, 'postmortem')} or `reflectd task drop`"
            )
        join(context, task).log_time()
        storage.save(context.project, task)
    return task


def skill(context: Context, name: str) -> str:
    """As the user types it in the host that runs this command."""
    return hosts.named(context.caller.host).setup.invocation(name)


def _planning_began(context: Context) -> datetime:
    """Writing the requirements is planning, and comes before the command that starts the task."""
    now = records.now()
    asked = _plan_was_asked_for(context)
    if asked is None or (now - asked).total_seconds() >= 3600:
        return now
    last = storage.latest(context.project)
    if last and (last.finished or now) > asked:  # that plan was the last task's
        return now
    return min(now, asked)


def _plan_was_asked_for(context: Context) -> datetime | None:
    path = context.transcript
    if not path or not path.is_file():
        return None
    recent = transcripts.tail(path, 2**22)
    times = [entry.at for entry in recent if entry.skill == PLAN_SKILL and entry.at]
    return times[-1] if times else None


def storable(
    what: str, text: str, limit: int = limits.RATIONALE_BYTES, *, required: bool = False
) -> str:
    limits.check(what, text, limit)
    if required and not text.strip():
        raise ReflectdError(f"{what} is empty")
    return redact(text).strip()


def join(context: Context, task: Task) -> Measure:
    """A session counts towards a task once it has run one of the task's commands."""
    context.require_recording()
    if path := context.transcript:
        task.transcripts[context.caller.session] = str(path)
    return Measure(task, records.now(), context.caller.session)


@contextmanager
def editing(context: Context) -> Iterator[tuple[Task, Measure]]:
    with storage.locked(context.project):
        task = storage.open_task(context.project)
        if task is None:
            raise storage.none_open()
        measure = join(context, task)
        yield task, measure
        measure.log_time()
        storage.save(context.project, task)


def enter(context: Context, phase: Phase, comment: str) -> Task:
    with editing(context) as (task, measure):
        task.enter(phase, measure.end, storable("the comment", comment, limits.TITLE_BYTES))
    return task


def record_defect(
    context: Context,
    text: str,
    kind: int,
    injected: Phase,
    caused_by: int | None,
    candidate: int | None,
) -> Defect:
    with editing(context) as (task, measure):
        defect = Defect(
            number=len(task.defects) + 1,
            found=measure.end,
            type=kind,
            injected=injected,
            description=storable("the description", text, required=True),
            caused_by=None if caused_by is None else task.defect(caused_by).number,
        )
        if candidate is not None:
            _confirm(task, candidate, defect)
        task.defects.append(defect)
    return defect


def _confirm(task: Task, number: int, defect: Defect) -> None:
    candidate = task.candidates[index_of("candidate", number, len(task.candidates))]
    if candidate.defect:
        raise ReflectdError(f"candidate {number} is defect {candidate.defect} already")
    candidate.defect = defect.number
    defect.found = candidate.found
    if not candidate.unresolved:
        defect.state = "fixed"
        defect.removed = task.phase_at(candidate.found)
        defect.fix_seconds = candidate.fix_seconds
        defect.fix_measured = True


def fix(context: Context, number: int, minutes: float | None, phase: Phase | None) -> Defect:
    with editing(context) as (task, measure):
        defect = _unfixed(task, number)
        defect.state = "fixed"
        defect.removed = phase or task.phase
        defect.fixed = measure.end
        if minutes is None:
            defect.fix_seconds = measure.seconds_since(defect.found)
            defect.fix_measured = measure.is_complete
        else:
            defect.fix_seconds = minutes * 60
            defect.fix_measured = False
    return defect


def accept(context: Context, number: int) -> Defect:
    with editing(context) as (task, _):
        defect = _unfixed(task, number)
        defect.state = "accepted"
    return defect


def _unfixed(task: Task, number: int) -> Defect:
    defect = task.defect(number)
    if defect.state == "fixed":
        raise ReflectdError(f"defect {number} is fixed already; see `reflectd task show`")
    return defect


def drop(context: Context) -> Task:
    with editing(context) as (task, measure):
        task.finished = measure.end
        task.dropped = True
    return task


def current(context: Context, task: Task) -> Task:
    """With its time log up to now. Looking changes nothing on disk."""
    if not task.finished:
        Measure(task, records.now(), context.caller.session).log_time()
    return task
