"""Completing a task's logs, writing its report, and keeping the improvements."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from reflectd.hosts import excluded_work, transcripts
from reflectd.rules import remember
from reflectd.seeds import plant
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks import clock, inference, report, storage, summary, track
from reflectd.tasks.measure import Measure
from reflectd.tasks.record import Task
from reflectd.tasks.vocabulary import POSTMORTEM_SKILL
from reflectd.text import display
from reflectd.text.redact import redact


def begin(context: Context, named: Path | None) -> Task:
    """Lists the candidate defects, and leaves the task open for the agent to confirm them."""
    with _completing(context, named) as task:
        return task


def write(context: Context, named: Path | None, review: str, output: Path | None) -> Task:
    review = track.storable("the review", review)
    with _completing(context, named) as task:
        task.finished = task.finished or task.time_log[-1].stop
        task.review = review or task.review
        usual = context.project.data / "reports" / f"{task.started:%Y-%m-%d}-{task.id}.md"
        task.report = str(output.absolute()) if output else task.report or str(usual)
        _write_report(context, task)
    return task


def _write_report(context: Context, task: Task) -> None:
    path = Path(task.report)
    if (there := files.read(path)) and records.digest(there) != task.report_digest:
        raise ReflectdError(f"{path} holds text that would be lost; name another --output")
    text = report.render(task, summary.summarise(task, storage.listed(context.project)))
    task.report_digest = records.digest(files.plain(text))
    files.write(path, text, 0o600 if path.is_relative_to(context.project.data) else 0o666)


@contextmanager
def _completing(context: Context, named: Path | None) -> Iterator[Task]:
    with storage.locked(context.project), files.all_or_nothing():
        task = _subject(context, named)
        task.refuse_if_unfinished()
        if not task.finished:
            # A past session is measured to its last row, and gains nothing from this one.
            is_past = task.rebuilt and context.caller.session not in task.transcripts
            measure = (
                Measure(task, task.time_log[-1].stop) if is_past else track.join(context, task)
            )
            if not is_past:
                task.enter("postmortem", _began(task, measure))
            measure.log_time()
            measure.list_candidates()
        yield task
        storage.save(context.project, task)


def _began(task: Task, measure: Measure) -> datetime:
    """When the user asked for it, unless there has been development since."""
    entries = measure.entries
    asked = max((at for at, entry in entries if entry.skill == POSTMORTEM_SKILL), default=None)
    if (
        asked is None
        or asked < task.marks[-1].at
        or any(e.is_edit and at > asked for at, e in entries)
    ):
        return measure.end
    return asked


def _subject(context: Context, named: Path | None) -> Task:
    """The open task, or else one rebuilt from what the session has done since its last."""
    latest = storage.latest(context.project)
    if latest and not latest.finished:
        if named and transcripts.session_of(named) not in latest.transcripts:
            raise ReflectdError(
                "a task is open; finish its postmortem or run `reflectd task drop` first"
            )
        return latest
    path = named or context.transcript
    if path is None and latest:
        return latest
    path = path or next(iter(transcripts.of_project(context.project)), None)
    if path is None:
        raise ReflectdError("there is no task and no session to look back on; name a --transcript")
    session_id = (
        transcripts.session_of(path) if path != context.transcript else context.caller.session
    )
    transcripts.require_readable(path)
    session = clock.in_order(excluded_work.withheld(transcripts.reader(path)))
    done = [
        t for t in storage.listed(context.project) if session_id in t.transcripts and not t.dropped
    ]
    if ends := [(task.finished, task) for task in done if task.finished]:
        finished, last = max(ends, key=lambda end: end[0])
        later = [at for at, entry in session if entry.kind == "prompt" and at > finished]
        session = [timed for timed in session if later and timed[0] >= later[0]]
        if not any(entry.is_edit for _, entry in session):
            return last
    if not session:
        raise ReflectdError(f"{path} holds no conversation with times")
    return _rebuild(context, session_id, path, session)


def _rebuild(context: Context, session_id: str, path: Path, session: list[clock.Timed]) -> Task:
    prompts = (
        entry.text
        for _, entry in session
        if entry.kind == "prompt" and entry.skill != POSTMORTEM_SKILL
    )
    asked = [at for at, entry in session if entry.skill == POSTMORTEM_SKILL]
    work = [timed for timed in session if not asked or timed[0] < asked[-1]]
    task = Task(
        title=display.line(redact(next(prompts, "")), 80)
        or f"Session {display.session(session_id)}",
        worktree=context.project.worktree,
        marks=inference.marks(work or session),
        rebuilt=True,
        transcripts={session_id: str(path.absolute())},
    )
    Measure(task, session[-1][0]).log_time()
    return task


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
        if (
            kept := track.storable("the improvement", text, limits.TITLE_BYTES)
        ) not in task.improvements:
            task.improvements.append(kept)
        storage.save(context.project, task)
    return made
