"""Completing a task's logs, writing its report, and keeping the improvements."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from reflectd.rules import remember
from reflectd.seeds import plant
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks import report, storage, subject, summary, track
from reflectd.tasks.measure import Measure
from reflectd.tasks.record import Task
from reflectd.tasks.vocabulary import POSTMORTEM_SKILL


def begin(context: Context, named: Path | None) -> Task:
    """Lists the candidate defects, and leaves the task open for the agent to confirm them."""
    with _completing(context, named) as task:
        return task


def write(context: Context, named: Path | None, review: str, output: Path | None) -> Task:
    review = track.storable("the review", review)
    with _completing(context, named) as task:
        task.finished = task.finished or task.time_log[-1].stop
        task.review = review or task.review
        if output:
            task.report = str(output.absolute())
        elif not task.report:
            name = f"{task.started:%Y-%m-%d}-{task.id}.md"
            task.report = str(context.project.data / "reports" / name)
        _write_report(context, task)
    return task


def _write_report(context: Context, task: Task) -> None:
    path = Path(task.report)
    there = files.read(path)
    if there and records.digest(there) != task.report_digest:
        raise ReflectdError(f"{path} holds text that would be lost; name another --output")
    text = report.render(task, summary.summarise(task, storage.listed(context.project)))
    task.report_digest = records.digest(files.plain(text))
    is_private = path.is_relative_to(context.project.data)
    files.write(path, text, 0o600 if is_private else 0o666)


@contextmanager
def _completing(context: Context, named: Path | None) -> Iterator[Task]:
    with storage.locked(context.project), files.all_or_nothing():
        task = subject.find(context, named)
        task.refuse_if_unfinished()
        if not task.finished:
            _complete_logs(context, task)
        yield task
        storage.save(context.project, task)


def _complete_logs(context: Context, task: Task) -> None:
    if task.rebuilt and context.caller.session not in task.transcripts:
        # A past session is measured to its last row, and gains nothing from this one.
        measure = Measure(task, task.time_log[-1].stop)
    else:
        measure = track.join(context, task)
        task.enter("postmortem", _began(task, measure))
    measure.log_time()
    measure.list_candidates()


def _began(task: Task, measure: Measure) -> datetime:
    """When the user asked for it, unless there has been development since."""
    entries = measure.entries
    asked = max((at for at, entry in entries if entry.skill == POSTMORTEM_SKILL), default=None)
    if asked is None or asked < task.marks[-1].at:
        return measure.end
    if any(entry.is_edit and at > asked for at, entry in entries):
        return measure.end
    return asked


def improve(context: Context, text: str, *, as_rule: bool, detail: str) -> str:
    """Keeps an improvement that the user accepted. Returns the id of its rule or seed."""
    text = text.strip()
    with storage.locked(context.project), files.all_or_nothing():
        task = storage.latest(context.project)
        if task is None:
            raise ReflectdError(
                f"there is no postmortem yet; run {track.skill(context, 'postmortem')}"
            )
        if as_rule:
            made = remember.add_plain(context, text).id
        else:
            seed = Seed(title=text, rationale=detail, lens="process")
            made = plant.plant(context, seed, "postmortem")[0].id
        kept = track.storable("the improvement", text, limits.TITLE_BYTES)
        if kept not in task.improvements:
            task.improvements.append(kept)
        storage.save(context.project, task)
    return made
