"""With `rules.auto` on, extracts from a session when it ends or goes idle."""

import threading
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from reflectd.actions import extract
from reflectd.actions.context import Context
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.timers import Timers
from reflectd.jobs import budget, prices
from reflectd.jobs.offers import Caller
from reflectd.rules import ledger
from reflectd.rules.ledger import Extracted
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import notices, projects, records
from reflectd.store.projects import Project
from reflectd.text import failures


class Extraction:
    def __init__(self, supervisor: Supervisor, timers: Timers) -> None:
        self._supervisor = supervisor
        self._timers = timers
        self._one_at_a_time = threading.Lock()
        self._began = records.now()

    def when_idle(self, session: Session, here: Project, settings: Config, env: Env | None) -> None:
        moment = session.seen + timedelta(minutes=settings.rules.idle_minutes)
        self._timers.at(f"idle {session.id}", moment, partial(self.now, session, here, env))

    def resume(self) -> None:
        """Sets again the idle timers that a restart lost. Their environments are gone."""
        for session in Session.load_all(sessions.folder()):
            if session.awaits_extraction and session.seen < self._began:
                self.when_idle(session, projects.find(session.cwd), load_config(), None)

    def now(self, session: Session, here: Project, env: Env | None) -> None:
        self._timers.cancel(f"idle {session.id}")
        context = Context(here, session.cwd, Caller(session.id, session.client_pid, session.host))
        with self._one_at_a_time:
            try:
                self._submit(context, session, env)
            except budget.CapReached as refusal:
                notices.post(context.project, str(refusal), daily="cap")
            except Exception as error:
                line = f"extraction did not run: {failures.explain(error)}"
                notices.post(context.project, line, daily="extraction")
        with sessions.lock_of(session.id):
            stored = Session.load(sessions.path_of(session.id))
            if stored.seen == session.seen:
                stored.awaits_extraction = False
                stored.save(sessions.path_of(session.id))

    def _submit(self, context: Context, session: Session, env: Env | None) -> None:
        settings, path = context.config, Path(session.transcript)
        if not settings.enabled or settings.rules.auto == "off" or not path.is_file():
            return
        if not (context.project.worktree or context.project.root.is_dir()):
            return  # nobody would ever open that project's inbox
        offset = ledger.load(context.project).sessions.get(session.id, Extracted()).offset
        prepared = extract.prepare(
            context,
            path,
            settings.rules.auto,
            session=session.id,
            offset=offset,
            since=session.counts_from,
        )
        if prepared is None:
            return
        job, given = prepared
        job.background, job.watched = True, False
        job.estimate_usd = prices.estimate(job, given.brief + given.message, env or {}, settings)
        budget.check(date.today(), job.estimate_usd, settings.budget.daily_usd)
        extract.mark_read(job)
        self._supervisor.submit(job, given, env)
