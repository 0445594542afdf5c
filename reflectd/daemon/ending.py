"""What happens when a job is over: its result, its bill, its window and a word to the user."""

import os
import shutil
from pathlib import Path

from reflectd.actions import deliver
from reflectd.daemon import log
from reflectd.hosts.claude import draft
from reflectd.jobs import budget, launch, window
from reflectd.jobs.record import Job, Outcome, State
from reflectd.store import notices, records
from reflectd.system import files, processes
from reflectd.system.errors import ReflectdError
from reflectd.text import display, failures
from reflectd.text.redact import redact


def end(job: Job, state: State | None, reason: str, env: dict[str, str]) -> None:
    launch.stop(job)
    # A client whose terminal was closed leaves its prompt file behind, and nobody will read that.
    is_orphan = job.client_pid is not None and not processes.is_running(job.client_pid)
    if is_orphan and draft.is_prompt(Path(job.target)):
        job.target, job.watched = "", False
    try:
        outcome = _outcome(job)
        job.cost_usd = outcome.cost_usd
        # A result that is already paid for is kept, even if a deadline or a cancel came with it.
        if outcome.output or not state:
            _settle(job, outcome)
        else:
            job.state, job.error = state, reason
    except Exception as error:
        job.state, job.error = "failed", redact(failures.explain(error))
    job.ended = records.now()
    if job.stretch:
        job.stretch.said = []
    job.store()
    if job.started and job.cost_usd is not None:
        with log.guard("booking a cost"):
            day = job.started.astimezone().date()
            budget.book(day, job.cost_usd - job.estimate_usd, background=job.background)
    shutil.rmtree(job.files.scratch, ignore_errors=True)
    launch.close_window(job, env)
    log.note(f"job {job.id} ({job.agent}) {job.state} {job.error}".rstrip())
    _tell(job, env)


def _outcome(job: Job) -> Outcome:
    if job.files.outcome.exists():
        outcome = Outcome.load(job.files.outcome)
    else:
        outcome = Outcome(error="its window or its process was killed")
    if written := files.read(job.files.result).strip():
        outcome.output, outcome.error = written, ""
    return outcome


def _settle(job: Job, outcome: Outcome) -> None:
    if outcome.error:
        raise ReflectdError(outcome.error)
    if job.mode == "interactive" and not outcome.output:
        job.state, job.error = "cancelled", "you left before there was a result"
        return
    deliver.finish(job, outcome.output)
    job.state = "done"
    # Claude Code deletes its prompt file when the menu exits. The result then waits for the next.
    if os.path.exists(job.target):
        with log.guard(f"writing to {job.target}"):
            deliver.land(job, Path(job.target))
            job.collected = True


def _tell(job: Job, env: dict[str, str]) -> None:
    if job.watched and (job.collected or not job.target or os.path.exists(job.target)):
        return
    if job.state == "failed":
        line = f"a background job failed: {display.line(job.error, 200)} (`reflectd job list`)"
        notices.post(job.project, line)
    elif job.background and job.error.startswith(budget.CAP_REACHED):
        notices.post(job.project, job.error, daily="cap")
    if job.agent != "extractor" and job.state != "cancelled":
        ready = "is done" if job.collected else "is ready: press Ctrl-G"
        news = ready if job.state == "done" else f"failed: see reflectd job show {job.id}"
        window.announce(f"reflectd: the {job.noun} {news}", env)
