"""What happens when a job is over: its result, its bill, its window and a word to the user."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reflectd.config.loading import load_config
from reflectd.daemon.job_kinds import kind_of
from reflectd.jobs import budget, launch, news
from reflectd.jobs.record import Job, Outcome, State
from reflectd.store import notices, records
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display, failures, log
from reflectd.text.redact import redact


class Cut(NamedTuple):
    """An end that the job did not come to by itself."""

    state: State
    reason: str


class Ending:
    """Delivers at once. What cannot be stored yet stays here, and `save` is called again."""

    def __init__(self, job: Job, env: dict[str, str], cut: Cut | None, given: Outcome | None):
        self.is_saved = False
        self._job = job
        self._unstored: str | None = None
        self._keeps_files = False
        if job.is_in_a_menu and _has_lost_its_menu(job):
            job.target = ""
            job.watched = False
        unfinished = job.model_copy()
        try:
            self._settle(_outcome(job, given), cut)
        except Exception as error:
            self._keeps_files = True
            why = redact(failures.explain(error))
            self._end_as("failed", f"{why}; the job's files are kept")
        job.ended = records.now()
        self.save()
        if job.collected and not self.is_saved:
            _mark_delivered(unfinished)
        with log.guard(f"closing job {job.id}"):
            launch.close_window(job, env)
            log.note(f"job {job.id} ({job.agent}) {job.state} {job.error}".rstrip())
            if job.for_prompt and job.state != "cancelled" and not _is_seen(job):
                news.tell(job, env)

    def _settle(self, outcome: Outcome, cut: Cut | None) -> None:
        job = self._job
        job.cost_usd = outcome.cost_usd
        # A result that is already paid for is kept, even if a deadline or a cancel came with it.
        if cut and not outcome.output:
            self._end_as(cut.state, cut.reason)
        elif outcome.error:
            self._end_as("failed", outcome.error)
        elif job.mode == "interactive" and not outcome.output:
            self._end_as("cancelled", "you left before there was a result")
        else:
            self._finish(outcome.output)
        land = kind_of(job).land
        if job.awaits_collection and land and os.path.exists(job.target):
            with log.guard(f"writing to {job.target}"):
                land(job, Path(job.target))
                job.collected = True

    def _finish(self, output: str) -> None:
        job = self._job
        is_retry = self._unstored is not None
        self._unstored = None
        self._end_as("done", "")
        had_a_typo = _has_a_typo(job)  # the user may mend it, or make it, while this goes on
        try:
            kind_of(job).finish(job, output)
        except Exception as error:
            why = redact(failures.explain(error))
            if _may_pass(error, is_retry=is_retry) or had_a_typo or _has_a_typo(job):
                self._hold(output, why)
            elif isinstance(error, ReflectdError):  # the output is of no use, or has no place
                self._end_as("failed", why)
            else:
                self._rescue(output, why)

    def _hold(self, output: str, why: str) -> None:
        """Until `save` is called again. After an upgrade, the next daemon takes it up."""
        self._unstored = output
        self._end_as("done", f"the result is not stored yet: {why}")
        if self._job.for_prompt:
            self._keep_as_it_came(output)

    def _rescue(self, output: str, why: str) -> None:
        """From a bug, which another try would meet again."""
        self._keep_as_it_came(output)
        if self._job.for_prompt:
            self._end_as("done", f"the result is as the agent wrote it: {why}")
        else:
            self._end_as("failed", why)

    def _keep_as_it_came(self, output: str) -> None:
        self._job.result = self._job.result or redact(output).strip()

    def _end_as(self, state: State, error: str) -> None:
        self._job.state = state
        self._job.error = error

    def save(self) -> None:
        """Until the record is written, a new daemon would end the job again from its files."""
        job = self._job
        if self._unstored is not None:
            self._finish(self._unstored)
        if self._unstored is not None:
            return
        for excerpt in job.excerpts:
            excerpt.said = []
            excerpt.said_at = []
        try:
            _note_down(job)
            job.store()
        except (ReflectdError, OSError):
            return
        self.is_saved = True
        if not self._keeps_files:
            job.files.clear_scratch()


def _has_lost_its_menu(job: Job) -> bool:
    """A client deletes its prompt file as the menu exits, but not if its terminal is closed."""
    return job.is_orphan or not os.path.exists(job.target)


def _outcome(job: Job, given: Outcome | None) -> Outcome:
    if given is None and job.files.outcome.exists():
        given = Outcome.load(job.files.outcome)
    outcome = given or Outcome(error="its window or its process was killed")
    if job.files.result and (written := files.read(job.files.result).strip()):
        outcome.output = written
        outcome.error = ""
    return outcome


def _mark_delivered(unfinished: Job) -> None:
    """So that a daemon which ends it again does not add the result to its target once more."""
    unfinished.target = ""
    unfinished.collected = True
    with suppress(ReflectdError, OSError):
        unfinished.store()


def _note_down(job: Job) -> None:
    try:
        budget.settle(job)
        if job.state == "failed" and not (_is_seen(job) or news.is_left_to_the_mod(job)):
            cause = display.line(job.error, 200)
            notices.post(job.project, f"a background job failed: {cause} (`reflectd job list`)")
    except Exception as error:
        if _is_full(error):
            raise
        log.note(f"ending job {job.id}: {failures.explain(error)}")


def _is_seen(job: Job) -> bool:
    """Whether whoever waited for the job has been given its result, or its failure."""
    if job.state == "done":
        return job.watched and (job.collected or not job.target)
    return job.watched and (not job.target or os.path.exists(job.target))


def _may_pass(error: Exception, *, is_retry: bool) -> bool:
    """An upgrade in place takes away the modules that this daemon has yet to import."""
    if isinstance(error, ImportError) or _is_full(error):
        return True
    return is_retry and isinstance(error, OSError)


def _is_full(error: Exception) -> bool:
    if not isinstance(error, OSError):
        return False
    return error.errno in (errno.ENOSPC, errno.EDQUOT) or not os.access(paths.data(), os.W_OK)


def _has_a_typo(job: Job) -> bool:
    """The results that go into a prompt need no settings."""
    try:
        return not (job.for_prompt or load_config(job.project))
    except (ReflectdError, OSError):
        return True
