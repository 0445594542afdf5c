"""Prunes the daemon's own records, and old quotes. Seeds, rules and tasks are never pruned."""

import os
import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from reflectd import hook
from reflectd.config import opting_out, pausing
from reflectd.config.loading import load_config
from reflectd.corrections import drop_quotes
from reflectd.jobs import record as job_records
from reflectd.rules import ruleset
from reflectd.sessions import record as session_records
from reflectd.sessions.record import Session
from reflectd.store import projects, records
from reflectd.store.projects import Project
from reflectd.system import spares
from reflectd.system.errors import ReflectdError

_SWEEP_SECONDS = 3600
_next_sweep = 0.0
KEEP_JOBS = 100
KEEP_JOBS_FOR = timedelta(days=7)
KEEP_UNCOLLECTED_FOR = timedelta(days=30)
KEEP_SESSIONS = 300
KEEP_SESSIONS_FOR = timedelta(days=30)


def sessions() -> set[Project]:
    """Returns the projects of those that are live."""
    now = records.now()
    known = sorted(Session.load_all(session_records.folder()), key=lambda s: s.seen, reverse=True)
    live = [session for session in known if session.is_live(now)]
    over = [session for session in known if not session.is_live(now)]
    for rank, session in enumerate(over):
        if rank >= KEEP_SESSIONS or now - session.seen > KEEP_SESSIONS_FOR:
            session_records.path_of(session.id).unlink(missing_ok=True)
    _forget_old_outages()
    folders = {session.cwd for session in live}
    return {projects.find(cwd) for cwd in folders if not opting_out.is_excluded(cwd)}


def _forget_old_outages() -> None:
    """The hook leaves a mark for each session that it told, and some never reach a daemon again."""
    too_old = (records.now() - KEEP_SESSIONS_FOR).timestamp()
    for mark in Path(os.fsdecode(hook.data_folder() + hook.TOLD_FOLDER)).glob("*"):
        with suppress(OSError):
            if mark.stat().st_mtime < too_old:
                mark.unlink()


def leftovers() -> None:
    """Quotes whose time is up, and what killed writers left. It looks once an hour."""
    global _next_sweep
    if time.time() < _next_sweep:
        return
    _next_sweep = time.time() + _SWEEP_SECONDS
    spares.sweep()
    spares.sweep_records()
    for project in projects.known():
        with suppress(ReflectdError, OSError):  # `status` names a file that does not parse
            drop_quotes.sweep(project)
            _settle_rules(project)


def _settle_rules(project: Project) -> None:
    """After an upgrade every kept rule counts as unmerged, and a session's start cannot ask git."""
    root = str(project.root)
    is_due = projects.is_in_place(project) and ruleset.is_unsettled(project)
    if is_due and pausing.for_session(root, root) is None:
        ruleset.settle(project, load_config(project), project.root, os.environ)


def jobs() -> None:
    """Extractions are counted apart, so that a busy day's do not push out a draft's original."""
    now = records.now()
    over = [job for job in job_records.listed() if job.is_over]
    for for_prompt in (True, False):
        for rank, job in enumerate(j for j in over if j.for_prompt == for_prompt):
            age = now - (job.ended or job.created)
            is_old = rank >= KEEP_JOBS or age > KEEP_JOBS_FOR
            if age > KEEP_UNCOLLECTED_FOR or (is_old and not job.awaits_collection):
                job.files.secrets.unlink(missing_ok=True)
                shutil.rmtree(job.files.folder, ignore_errors=True)
                job.files.record.unlink(missing_ok=True)
