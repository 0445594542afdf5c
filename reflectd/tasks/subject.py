"""The task that a postmortem looks back on. If none was started, it is rebuilt from a session."""

from datetime import datetime
from pathlib import Path

from reflectd.hosts import excluded_work, transcripts
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.tasks import clock, inference, storage
from reflectd.tasks.clock import Timed
from reflectd.tasks.measure import Measure
from reflectd.tasks.record import Task
from reflectd.tasks.vocabulary import POSTMORTEM_SKILL
from reflectd.text import display
from reflectd.text.redact import redact


def find(context: Context, named: Path | None) -> Task:
    """The open task, or else one rebuilt from what the session has done since its last."""
    latest = storage.latest(context.project)
    if latest and not latest.finished:
        if named and transcripts.session_of(named) not in latest.transcripts:
            raise ReflectdError(
                "a task is open; finish its postmortem or run `reflectd task drop` first"
            )
        return latest
    if path := named or context.transcript:
        return _from_transcript(context, path)
    if latest:
        return latest
    if past := transcripts.of_project(context.project):
        return _from_transcript(context, past[0])
    raise ReflectdError("there is no task and no session to look back on; name a --transcript")


def _from_transcript(context: Context, path: Path) -> Task:
    is_this_session = path == context.transcript
    session_id = context.caller.session if is_this_session else transcripts.session_of(path)
    transcripts.require_readable(path)
    session = clock.in_order(excluded_work.withheld(transcripts.reader(path)))
    ends = [
        (task.finished, task)
        for task in storage.listed(context.project)
        if task.finished and not task.dropped and session_id in task.transcripts
    ]
    if ends:
        finished, last = max(ends, key=lambda end: end[0])
        session = _turns_after(finished, session)
        if not any(entry.is_edit for _, entry in session):
            return last
    if not session:
        raise ReflectdError(f"{path} holds no conversation with times")
    return _rebuild(context, session_id, path, session)


def _turns_after(moment: datetime, session: list[Timed]) -> list[Timed]:
    prompts = [at for at, entry in session if entry.kind == "prompt" and at > moment]
    if not prompts:
        return []
    return [(at, entry) for at, entry in session if at >= prompts[0]]


def _rebuild(context: Context, session_id: str, path: Path, session: list[Timed]) -> Task:
    task = Task(
        title=_title(session) or f"Session {display.session(session_id)}",
        worktree=context.project.worktree,
        marks=inference.marks(_before_the_postmortem(session) or session),
        rebuilt=True,
        transcripts={session_id: str(path.absolute())},
    )
    Measure(task, session[-1][0]).log_time()
    return task


def _title(session: list[Timed]) -> str:
    for _, entry in session:
        if entry.kind == "prompt" and entry.skill != POSTMORTEM_SKILL:
            return display.line(redact(entry.text), 80)
    return ""


def _before_the_postmortem(session: list[Timed]) -> list[Timed]:
    asked = [at for at, entry in session if entry.skill == POSTMORTEM_SKILL]
    if not asked:
        return session
    return [(at, entry) for at, entry in session if at < asked[-1]]
