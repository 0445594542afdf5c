"""With `rules.auto` on, extracts from each session that ends or goes idle, one after another."""

import sys
import threading
from contextlib import suppress
from datetime import date, timedelta
from functools import partial

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.timers import Timers
from reflectd.extraction import backlog, unasked
from reflectd.extraction.backlog import Waiting
from reflectd.jobs import budget
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import notices, projects, records
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import failures, log

_STUCK_FOR = timedelta(minutes=30)


class _Turn:
    def __init__(self, waiting: Waiting, env: Env | None) -> None:
        self.waiting = waiting
        self.env = _packed(env or {})
        self.estimate = 0.0
        """From the last look, so that a day at the cap reads no transcript twice."""
        self.stuck_until = records.now()

    def may_go(self, room_usd: float) -> bool:
        is_due = self.waiting.is_due() and self.stuck_until <= records.now()
        return is_due and (not self.estimate or self.estimate <= room_usd)


class Extraction:
    def __init__(self, supervisor: Supervisor, timers: Timers) -> None:
        self._supervisor = supervisor
        self._timers = timers
        self._began = records.now()
        self._lock = threading.Lock()
        self._turns: dict[str, _Turn] = {}
        self._has_loaded = False
        self._settings: Config | None = None
        self._woken = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def when_idle(self, session: Session, here: Project, settings: Config, env: Env | None) -> None:
        moment = session.seen + timedelta(minutes=settings.rules.idle_minutes)
        self._timers.at(f"idle {session.id}", moment, partial(self.now, session, here, env))

    def now(self, session: Session, here: Project, env: Env | None) -> None:
        self._timers.cancel(f"idle {session.id}")
        waiting = unasked.waiting_for(session, here, env)
        with self._lock:
            self._turns[session.id] = _Turn(waiting, env)
            with suppress(OSError):  # it still waits in memory
                waiting.store()
        self.wake()
        with sessions.lock_of(session.id):
            if (stored := sessions.load(session.id)) and stored.seen == session.seen:
                stored.awaits_extraction = False
                sessions.save(stored)

    def offer(self, project: Project, env: Env, host: str) -> None:
        """A session whose environment was lost in a restart takes that of its project's next."""
        self._load()
        folder = str(hosts.named(host).setup.folder(env))
        for turn in list(self._turns.values()):
            waiting = turn.waiting
            is_same_client = waiting.host == host and waiting.host_folder in ("", folder)
            if not turn.env and waiting.project_id == project.id and is_same_client:
                turn.env = _packed(env)
                self.wake()

    def _load(self) -> None:
        with self._lock:
            if not self._has_loaded:
                self._turns = {w.session: _Turn(w, None) for w in backlog.listed()} | self._turns
                self._has_loaded = True

    def _resume(self, settings: Config) -> None:
        """Picks up what the last daemon left. The environments of those sessions are gone."""
        self._load()
        for session in Session.load_all(sessions.folder()):
            is_lost = session.awaits_extraction and session.seen < self._began
            if is_lost and not opting_out.is_excluded(session.cwd):
                self.when_idle(session, projects.find(session.cwd), settings, None)

    def _work(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            # `status` names settings that do not load. The sessions wait until they do.
            with log.guard("background extraction"), suppress(ReflectdError):
                self._go_round(load_config())

    def _go_round(self, settings: Config) -> None:
        if self._settings is None:
            self._resume(settings)
        with self._lock:
            turns = sorted(self._turns.values(), key=lambda turn: turn.waiting.added)
        if settings != self._settings:  # such as the model, or its price
            self._settings = settings
            for turn in turns:
                turn.estimate = 0
                turn.stuck_until = self._began
        room = settings.budget.daily_usd - budget.spent(date.today())
        for place, turn in enumerate(turns):
            age = records.now() - turn.waiting.added
            if age > backlog.LONGEST_WAIT or len(turns) - place > backlog.MOST_WAITING:
                self._leave(turn)
                line = "some sessions were never read; `reflectd rule scan` reads them"
                notices.post(turn.waiting.project, line, daily="backlog")
            elif turn.env and turn.may_go(room):
                self._take(turn, dict(pair.split("=", 1) for pair in turn.env))

    def _take(self, turn: _Turn, env: Env) -> None:
        project = turn.waiting.project
        self._supervisor.until_no_background_job()
        load_config()  # a typo made meanwhile ends the round, and is not held against this turn
        try:
            if self._turns.get(turn.waiting.session) is turn and self._attempt(turn, env):
                self._leave(turn)
        except budget.CapReached as refusal:
            notices.post(project, str(refusal), daily="cap")
        except Exception as error:
            turn.stuck_until = records.now() + _STUCK_FOR
            line = f"extraction did not run: {failures.explain(error)}"
            notices.post(project, line, daily="extraction")

    def _attempt(self, turn: _Turn, env: Env) -> bool:
        """Whether the session is dealt with, for better or worse."""
        waiting = turn.waiting
        settings = load_config()
        if waiting.attempts >= backlog.MOST_ATTEMPTS or not unasked.is_wanted(waiting):
            return True
        if (prepared := unasked.prepare(waiting, env)) is None:
            return True
        job, given = prepared
        turn.estimate = job.estimate_usd
        budget.check(job.estimate_usd, settings.budget.daily_usd)
        waiting.attempts += 1  # before the call, so that a crash cannot repeat it for ever
        self._store(turn)
        self._supervisor.submit(job, given, env)
        self._supervisor.until_no_background_job()
        job = self._supervisor.look(job.id)
        if job.state != "failed" or waiting.attempts >= backlog.MOST_ATTEMPTS:
            return True
        pause = timedelta(minutes=settings.rules.idle_minutes) * waiting.attempts**2
        waiting.not_before = records.now() + pause
        turn.estimate = 0
        self._timers.at(f"retry {waiting.session}", waiting.not_before, self.wake)
        self._store(turn)
        return False

    def _store(self, turn: _Turn) -> None:
        with self._lock:
            if self._turns.get(turn.waiting.session) is turn:
                turn.waiting.store()

    def _leave(self, turn: _Turn) -> None:
        """Unless the session has gone on meanwhile, and so has a new turn."""
        with self._lock:
            if self._turns.get(turn.waiting.session) is turn:
                del self._turns[turn.waiting.session]
                turn.waiting.remove()


def _packed(env: Env) -> tuple[str, ...]:
    """Hundreds of sessions may wait, with much the same environment."""
    return tuple(sys.intern(f"{key}={value}") for key, value in env.items())
