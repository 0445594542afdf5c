"""The jobs that concern one session."""

from typing import Literal, NamedTuple

from reflectd.jobs import record
from reflectd.jobs.record import Job
from reflectd.sessions.caller import Caller
from reflectd.store.projects import Project

Kind = Literal["result", "running", "failed", "original", "aside"]
_MOST_SET_ASIDE = 3


class Offer(NamedTuple):
    kind: Kind
    """A `result` to collect, a `running` or `failed` job, an `original` draft to take back, or
    a result that was set `aside`."""
    job: Job


def for_caller(project: Project, caller: Caller) -> list[Offer]:
    """Each kind has its newest first."""
    jobs = [job for job in record.listed(project) if _concerns(job, caller)]
    offers = [Offer(kind, job) for job in jobs if (kind := _news_of(job))]
    with_drafts = [job for job in jobs if _has_draft_to_restore(job, caller)]
    offers += [Offer("original", job) for job in _of_the_last_draft(with_drafts)]
    aside = [job for job in jobs if job.set_aside and _is_own(job, caller)]
    return offers + [Offer("aside", job) for job in aside[:_MOST_SET_ASIDE]]


def _concerns(job: Job, caller: Caller) -> bool:
    if not job.for_prompt:
        return False
    return _is_own(job, caller) or job.client_pid is None or job.is_orphan


def _is_own(job: Job, caller: Caller) -> bool:
    """/clear changes the session and keeps the process; a resume does the reverse."""
    if job.session and job.session == caller.session:
        return True
    return job.client_pid == caller.client_pid


def _news_of(job: Job) -> Kind | None:
    if not job.is_over:
        return "running"
    if job.awaits_collection:
        return "result"
    if _failed_unseen(job):
        return "failed"
    return None


def _failed_unseen(job: Job) -> bool:
    if job.state != "failed" or job.collected:
        return False
    return job.is_orphan or not job.watched


def _has_draft_to_restore(job: Job, caller: Caller) -> bool:
    if not job.draft or job.awaits_collection or job.set_aside:
        return False
    if not job.is_over:
        return job.is_orphan
    if job.state == "done":
        return job.collected and _is_own(job, caller)
    return _failed_unseen(job)


def _of_the_last_draft(jobs: list[Job]) -> list[Job]:
    """The newest and, if its draft was itself mostly a rewrite, those that it came from."""
    chain = jobs[:1]
    for job in jobs[1:]:
        rewrite = set(job.result.split())
        shared = rewrite & set(chain[-1].draft.split())
        if len(shared) > len(rewrite) / 2:
            chain.append(job)
    return chain
