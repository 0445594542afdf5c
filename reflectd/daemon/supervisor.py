"""Takes jobs from queued to over. Their callers' environments live here, in memory only."""

import os
import threading
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from reflectd.actions import deliver
from reflectd.config.loading import load_config
from reflectd.daemon import ending, log
from reflectd.daemon.timers import Timers
from reflectd.jobs import budget, launch, record
from reflectd.jobs.record import Input, Job, State
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import failures

Env = dict[str, str]
_START_WITHIN = timedelta(seconds=60)


class Supervisor:
    def __init__(self, timers: Timers, wake: Callable[[], None]) -> None:
        self.lock = threading.RLock()
        self._timers = timers
        self._wake = wake
        self._envs: dict[str, Env] = {}
        self._timed: set[str] = set()
        self._loaded: dict[str, Job] | None = None

    @property
    def _active(self) -> dict[str, Job]:
        """Oldest first. Read from disk at first use, which picks up the last daemon's jobs."""
        if self._loaded is None:
            self._loaded = {job.id: job for job in record.listed()[::-1] if not job.is_over}
            for job in self._loaded.values():
                if job.state == "running" and not job.claimed:
                    launch.close_window(job, {})
                    job.state, job.pid, job.window = "queued", None, None
                    job.store()
        return self._loaded

    def submit(self, job: Job, given: Input, env: Env | None) -> Job:
        with self.lock:
            active = self._active
            if not job.files.record.exists():
                given.save(job.files.input)
                job.store()
                active[job.id] = job
            return self.look(job.id, env)

    def offer(self, project: Project, env: Env) -> None:
        """A job whose environment was lost in a restart takes that of its project's next hook."""
        with self.lock:
            for job in self._active.values():
                if (
                    job.project_id == project.id
                    and job.state == "queued"
                    and job.id not in self._envs
                ):
                    self._envs[job.id] = env
                    self._wake()

    def look(self, job_id: str, env: Env | None = None) -> Job:
        with self.lock:
            if env is not None and job_id in self._active:
                self._envs.setdefault(job_id, env)
            self.reconcile()
            return self._get(job_id)

    def claim(self, job_id: str, pid: int) -> Env:
        with self.lock:
            job = self._get(job_id)
            if job.state != "running" or job.pid != pid or job.id not in self._envs:
                raise ReflectdError(f"job {job.id} is not waiting for this process")
            job.claimed = True
            job.store()
            return self._envs[job.id]

    def release(self, job_id: str) -> Job:
        """Sends a job to the background. Its result then waits to be collected."""
        with self.lock:
            job = self._get(job_id)
            if not job.is_over:
                job.target, job.watched = "", False
                job.store()
            return job

    def collect(self, job_id: str, target: str) -> Job:
        """Lands the result in `target`, now or when it comes."""
        with self.lock:
            job = self._get(job_id)
            if not job.is_over:
                job.target, job.watched = target, True
            else:
                if target and job.awaits_collection:
                    deliver.land(job, Path(target))
                job.collected = True
            job.store()
            return job

    def cancel(self, job_id: str) -> Job:
        with self.lock:
            job = self._get(job_id)
            if not job.is_over:
                self._end(job, "cancelled", "it was cancelled")
            self.reconcile()
            return job

    def reconcile(self) -> None:
        with self.lock:
            for job in [job for job in self._active.values() if job.state == "running"]:
                self._check(job)
            waiting = [
                j for j in self._active.values() if j.state == "queued" and j.id in self._envs
            ]
            for job in sorted(waiting, key=lambda job: job.background):
                try:
                    if self._has_room(job):
                        self._start(job)
                except budget.CapReached as refusal:
                    self._end(job, "cancelled", str(refusal))
                except Exception as error:
                    self._end(job, "failed", failures.explain(error))

    def _get(self, job_id: str) -> Job:
        return self._active.get(job_id) or record.get(job_id)

    def _check(self, job: Job) -> None:
        result = job.files.result
        has_answered = job.files.outcome.exists() or (result.exists() and result.stat().st_size)
        if has_answered or not launch.is_alive(job):
            self._end(job)
        elif not job.claimed and job.started and records.now() - job.started > _START_WITHIN:
            self._end(job, "failed", "its process did not start")
        elif job.mode == "auto" and job.started and job.id not in self._timed:
            self._timed.add(job.id)
            deadline = job.started + timedelta(minutes=job.deadline_minutes)
            self._timers.at(f"deadline of {job.id}", deadline, lambda: self._expire(job))

    def _expire(self, job: Job) -> None:
        with self.lock:
            if not job.is_over:
                self._end(
                    job, "failed", f"it ran past its deadline of {job.deadline_minutes:g} minutes"
                )
            self.reconcile()

    def _has_room(self, job: Job) -> bool:
        if job.mode == "interactive":  # the user is there, and waiting
            return True
        running = [j for j in self._active.values() if j.state == "running" and j.mode == "auto"]
        # Background jobs go one at a time, so each is checked against what the last really cost.
        if job.background and any(other.background for other in running):
            return False
        return len(running) < load_config().jobs.max_running

    def _start(self, job: Job) -> None:
        # A worktree is often removed as its session ends, and an extractor reads no files.
        while job.agent == "extractor" and not os.path.isdir(job.cwd):
            job.cwd = os.path.dirname(os.path.abspath(job.cwd))
        if not os.path.isdir(job.cwd):
            raise ReflectdError(f"its folder {job.cwd} is gone")
        if job.background and not job.started:
            settings = load_config(job.project)
            if not settings.enabled or settings.rules.auto == "off":
                return self._end(job, "cancelled", "extraction was switched off")
            budget.check(date.today(), job.estimate_usd, settings.budget.daily_usd)
            budget.book(date.today(), job.estimate_usd)
        job.state, job.started = "running", records.now()
        launch.start(job, self._envs[job.id], self._wake)
        job.store()
        return self._check(job)

    def _end(self, job: Job, state: State | None = None, reason: str = "") -> None:
        """With no `state`, the job's own outcome decides."""
        del self._active[job.id]
        env = self._envs.pop(job.id, {})
        if job.id in self._timed:
            self._timed.remove(job.id)
            self._timers.cancel(f"deadline of {job.id}")
        with log.guard(f"ending job {job.id}"):
            ending.end(job, state, reason, env)
