"""Knows the unfinished jobs, and decides which may start. Its lock guards nothing but memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reflectd import hosts
from reflectd.config.loading import last_valid, load_config
from reflectd.daemon.ending import Cut
from reflectd.daemon.job_kinds import kind_of
from reflectd.daemon.runner import Env as Env
from reflectd.daemon.runner import Runner
from reflectd.jobs import launch, news, record
from reflectd.jobs.record import Input, Job
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import log


class Supervisor:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._runners: dict[str, Runner] = {}  # oldest first
        self._taken: set[Runner] = set()
        self._held: set[Runner] = set()
        self._most_running = last_valid().jobs.max_running
        self._disk = threading.Lock()  # for the jobs that have no runner
        self._has_picked_up = False
        self._is_leaving = False

    def reconcile(self) -> None:
        """Looks at every job again. Settings that do not load leave the limit as it was."""
        self._pick_up()
        with suppress(ReflectdError, OSError):
            self._most_running = load_config().jobs.max_running
        with self._changed:
            self._held.clear()
        self.poke()
        self._schedule()

    def poke(self) -> None:
        for runner in self.runners():
            runner.poke()

    def runners(self) -> list[Runner]:
        with self._changed:
            return list(self._runners.values())

    def submit(self, job: Job, given: Input, env: Env) -> Job:
        """Returns once it has started, if there is room."""
        self.accept(job, given, env)
        if runner := self._runners.get(job.id):
            self._until(lambda: runner.shown.state != "queued" or runner not in self._taken)
        return self._get(job.id)

    def accept(self, job: Job, given: Input, env: Env) -> None:
        self._pick_up()
        if not job.files.record.exists():
            given.save(job.files.input)
            job.store()
            self._add(job)
        if runner := self._runners.get(job.id):
            runner.env = runner.env or env
            self.reconcile()

    def all_jobs(self) -> list[Job]:
        """With what the disk has not taken yet."""
        self._pick_up()
        in_memory = {runner.shown.id: runner.shown for runner in self.runners()}
        return list(({job.id: job for job in record.listed()} | in_memory).values())

    def offer(self, project: Project, env: Env, host: str = hosts.DEFAULT.name) -> None:
        """A job whose environment was lost in a restart takes that of its project's next hook."""
        self._pick_up()
        for runner in self.runners():
            job = runner.shown
            lacks_one = runner.env is None and job.state == "queued"
            is_here = (job.project_id, job.host) == (project.id, host)
            if lacks_one and is_here and launch.may_log_in_with(job, env):
                runner.env = env
        self._schedule()

    def look(self, job_id: str) -> Job:
        self.reconcile()
        return self._get(job_id)

    def wait(self, job_id: str, env: Env, seen: str, seconds: float) -> Job:
        """Returns when the job's state is no longer `seen`."""
        self._pick_up()
        if runner := self._runners.get(job_id):
            runner.env = runner.env or env
            self.reconcile()
            self._until(lambda: runner.shown.state != seen or self._is_leaving, seconds)
            return runner.shown
        if not (job := record.get(job_id)).is_over:
            raise ReflectdError(f"the daemon has lost job {job.id}; run `reflectd daemon stop`")
        return job

    def answer_waiters(self) -> None:
        """As the daemon leaves. A waiter that lost its answer would start another for nothing."""
        with self._changed:
            self._is_leaving = True
            self._changed.notify_all()

    def until_no_background_job(self) -> None:
        """But for those that cannot start for want of an environment."""
        self.reconcile()

        def is_busy(runner: Runner) -> bool:
            return runner.shown.background and (runner in self._taken or runner.env is not None)

        self._until(lambda: not any(map(is_busy, self._runners.values())))

    def runner_of(self, job_id: str) -> Runner:
        self._pick_up()
        if runner := self._runners.get(job_id):
            return runner
        raise ReflectdError(f"job {job_id} is not waiting for this process")

    def release(self, job_id: str, holds_draft: bool) -> Job:
        """Sends a job to the background. Its result then waits to be collected."""
        with self._editing(job_id) as job:
            if not job.is_over:
                job.target = ""
                job.watched = False
                job.holds_draft |= holds_draft
        return job

    def adopt(self, job_id: str, session: str, client_pid: int) -> Job:
        """Its result then goes to this client."""
        with self._editing(job_id) as job:
            job.session = session
            job.client_pid = client_pid
        return job

    def set_aside(self, job_id: str) -> Job:
        with self._editing(job_id) as job:
            job.set_aside = True
        return job

    def collect(self, job_id: str, target: str) -> Job:
        """Lands the result in `target`, now or when it comes."""
        with self._editing(job_id) as job:
            if not job.is_over:
                job.target = target
                job.watched = True
            else:
                if target and job.awaits_collection and (land := kind_of(job).land):
                    land(job, Path(target))
                job.collected = True
                job.set_aside = False
        return job

    def cancel(self, job_id: str) -> Job:
        self._pick_up()
        if runner := self._runners.get(job_id):
            runner.cut_short(Cut("cancelled", "it was cancelled"))
            while not runner.shown.is_over:
                self._take(runner)
                self._until(lambda: runner.shown.is_over or runner not in self._taken)
        return self._get(job_id)

    def _get(self, job_id: str) -> Job:
        runner = self._runners.get(job_id)
        return runner.shown if runner else record.get(job_id)

    @contextmanager
    def _editing(self, job_id: str) -> Iterator[Job]:
        self._pick_up()
        if runner := self._runners.get(job_id):
            with runner.editing() as job:
                yield job
        else:
            with self._disk:
                job = record.get(job_id)
                yield job
                with suppress(OSError):  # at worst, a result is offered once more
                    job.store()
            news.ring(job)

    def _pick_up(self) -> None:
        """The jobs that the last daemon left."""
        if self._has_picked_up:
            return
        with self._disk:
            if self._has_picked_up:  # by another thread
                return
            for job in reversed(record.listed()):
                if job.state == "running" and not job.claimed:
                    _queue_again(job)
                if not job.is_over:
                    self._add(job)
            self._has_picked_up = True
        self._schedule()

    def _add(self, job: Job) -> None:
        with self._changed:
            self._runners[job.id] = Runner(job, self._schedule)
        news.ring(job)

    def _schedule(self) -> None:
        with self._changed:
            for runner in sorted(self._runners.values(), key=lambda r: r.shown.background):
                if runner not in self._taken and self._may_go(runner):
                    self._take(runner)
            self._changed.notify_all()

    def _may_go(self, runner: Runner) -> bool:
        job = runner.shown
        if job.state != "queued":
            return True
        if runner.env is None or runner in self._held or self._is_leaving:
            return False
        going = [r.shown for r in self._taken if r.shown.mode == "auto" and not r.shown.is_over]
        # Background jobs go one at a time, so each is checked against what the last really cost.
        if job.background and any(other.background for other in going):
            return False
        return job.mode == "interactive" or len(going) < self._most_running

    def _take(self, runner: Runner) -> None:
        with self._changed:
            if runner not in self._taken and runner.shown.id in self._runners:
                self._taken.add(runner)
                threading.Thread(target=self._run, args=(runner,), daemon=True).start()

    def _run(self, runner: Runner) -> None:
        is_through = True
        with log.guard(f"job {runner.shown.id}"):
            is_through = runner.run()
        with self._changed:
            self._taken.remove(runner)
            if is_through:
                del self._runners[runner.shown.id]
            else:
                self._held.add(runner)
        self._schedule()

    def _until(self, condition: Callable[[], bool], seconds: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(condition, seconds)


def _queue_again(job: Job) -> None:
    launch.close_window(job, {})
    job.state = "queued"
    job.pid = None
    job.window = None
