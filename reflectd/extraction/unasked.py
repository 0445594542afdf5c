"""With `rules.auto` on: the job that reads what is new in a session."""

from collections.abc import Mapping
from pathlib import Path

from reflectd import hosts
from reflectd.extraction import bookmarks, extract
from reflectd.extraction.backlog import Waiting
from reflectd.extraction.bookmarks import Bookmark
from reflectd.hosts import moved
from reflectd.jobs import prices
from reflectd.jobs.record import Input, Job
from reflectd.sessions.context import Context
from reflectd.sessions.record import Session
from reflectd.store.projects import Project


def waiting_for(session: Session, project: Project, env: Mapping[str, str] | None) -> Waiting:
    return Waiting(
        session=session.id,
        host=session.host,
        host_folder=str(hosts.named(session.host).setup.folder(env)) if env else "",
        client_pid=session.client_pid,
        project_id=project.id,
        root=str(project.root),
        worktree=project.worktree,
        cwd=session.cwd,
        transcript=session.transcript,
        counts_from=session.counts_from,
    )


def is_wanted(waiting: Waiting) -> bool:
    host = hosts.named(waiting.host)
    if host.agents is None:
        return False
    if waiting.host_folder and not host.setup.is_installed(Path(waiting.host_folder)):
        return False
    return extract.is_on(waiting.project, waiting.cwd)


def prepare(waiting: Waiting, env: Mapping[str, str]) -> tuple[Job, Input] | None:
    """None where there is nothing to read, or nobody would ever open the project's inbox."""
    project = waiting.project
    path = moved.transcript(waiting.transcript, waiting.session)
    if not path.is_file() or not (project.worktree or project.root.is_dir()):
        return None
    context = Context(project, waiting.cwd, waiting.caller, env)
    mark = bookmarks.load(project).extracted.get(waiting.session, Bookmark(offset=0))
    offset, since = bookmarks.unread(path, mark)
    prepared = extract.prepare(
        context,
        path,
        "write" if context.config.rules.auto == "write" else "propose",
        session=waiting.session,
        offset=offset,
        since=since or waiting.counts_from,
    )
    if prepared:
        job, given = prepared
        job.background = True
        job.watched = False
        job.estimate_usd = prices.estimate(job, given.brief + given.message)
    return prepared
