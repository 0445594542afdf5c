"""Sees one job through in a thread of its own, so that its slow work holds up nothing else."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from reflectd.config.loading import load_config
from reflectd.daemon import ending
from reflectd.daemon.ending import Cut
from reflectd.daemon.job_kinds import kind_of
from reflectd.jobs import budget, launch, news
from reflectd.jobs.record import Job, Outcome
from reflectd.store import notices, records
from reflectd.system.errors import ReflectdError
from reflectd.text import failures, log

Env = dict[str, str]
_SECONDS_TO_START = 60


class Runner:
    def __init__(self, job: Job, changed: Callable[[], None]) -> None:
        self.shown = job.model_copy()
        """The job as it last stood. Reading it takes no lock."""
        self.env: Env | None = None
        """Its caller's, which lives in memory only."""
        self.lock = threading.Lock()
        self._job = job
        self._changed = changed
        self._poked = threading.Event()
        self._cut: Cut | None = None
        self._handed_in: Outcome | None = None
        self._ending: ending.Ending | None = None

    def poke(self) -> None:
        self._poked.set()

    def cut_short(self, cut: Cut) -> None:
        self._cut = self._cut or cut
        self.poke()

    def hand_in(self, outcome: Outcome) -> None:
        self._handed_in = outcome
        self.poke()

    def claim(self, pid: int) -> Env:
        with self.editing() as job:
            if job.state != "running" or job.pid != pid or self.env is None:
                raise ReflectdError(f"job {job.id} is not waiting for this process")
            job.claimed = True
        launch.on_exit(job, self.poke)
        return self.env

    @contextmanager
    def editing(self) -> Iterator[Job]:
        with self._changing() as job:
            yield job
            # One that is over is first saved after what its result has to store.
            if self._ending is None or self._ending.is_saved:
                with suppress(OSError):
                    job.store()

    @contextmanager
    def _changing(self) -> Iterator[Job]:
        with self.lock:
            yield self._job
            self.shown = self._job.model_copy()
        self._changed()
        news.ring(self.shown)

    def run(self) -> bool:
        """False for a job that has to stay queued. Otherwise it is over, and on disk."""
        job = self._job
        if job.claimed:
            launch.on_exit(job, self.poke)
        elif job.state == "queued" and not self._cut and not self._start():
            return False
        while not self._is_due():
            self._poked.wait(self._seconds_to_next_look())
            self._poked.clear()
        with self._changing():
            with log.guard(f"stopping job {job.id}"):
                launch.stop(job)  # first, for its process may hand its outcome in as it stops
            self._ending = end = ending.Ending(job, self.env or {}, self._cut, self._handed_in)
        while not end.is_saved:
            self._poked.wait()
            self._poked.clear()
            with self._changing():
                end.save()
        return True

    def _is_due(self) -> bool:
        job = self.shown
        if not job.claimed and job.seconds_run > _SECONDS_TO_START:
            self.cut_short(Cut("failed", "its process did not start"))
        if job.mode == "auto" and job.seconds_run >= job.deadline_minutes * 60:
            late = f"it ran past its deadline of {job.deadline_minutes:g} minutes"
            self.cut_short(Cut("failed", late))
        is_over = self._cut or self._handed_in or job.files.has_answer()
        return bool(is_over) or not launch.is_alive(job)

    def _seconds_to_next_look(self) -> float | None:
        job = self.shown
        if not job.claimed:  # nothing tells of a window that dies before that
            return 1
        if job.mode == "auto":
            return min(job.deadline_minutes * 60 - job.seconds_run, threading.TIMEOUT_MAX)
        return None

    def _start(self) -> bool:
        try:
            self._admit(self._job)
        except (ReflectdError, OSError) as error:  # a typo in the settings, or a full disk
            log.note(f"job {self._job.id} waits: {failures.explain(error)}")
            return False
        try:
            if not self._cut:
                with self.editing() as job:
                    job.state = "running"
                    job.started = records.now()
                    job.started_awake = time.monotonic()
                    launch.start(job, self.env or os.environ, self.poke)
        except Exception as error:
            self._handed_in = Outcome(error=failures.explain(error), cost_usd=0)
        return True

    def _admit(self, job: Job) -> None:
        if not job.background or job.started:
            return
        try:
            if kind_of(job).is_wanted(job):
                budget.reserve(job, load_config().budget.daily_usd)
            else:
                self.cut_short(Cut("cancelled", f"{job.noun} was switched off"))
        except budget.CapReached as refusal:
            notices.post(job.project, str(refusal), daily="cap")
            self.cut_short(Cut("cancelled", str(refusal)))
