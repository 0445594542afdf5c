"""The jobs that concern one session. Loads without pydantic, for the menu."""

from typing import Any, NamedTuple

from reflectd import files, paths, processes
from reflectd.project import Project


class Caller(NamedTuple):
    """Who asks for a job: a Claude Code session, or with neither field a shell."""

    session: str = ""
    client_pid: int | None = None


class Offer(NamedTuple):
    created: str
    id: str
    kind: str
    """A `result` to collect, a `running` or `failed` job, or an `original` draft to take back."""
    title: str


def for_caller(project: Project, caller: Caller) -> list[Offer]:
    """Newest first, and of the drafts that were enhanced only the last."""
    offers = []
    for job in files.peek_all(paths.data() / "jobs"):
        try:
            if job["project_id"] == project.id and (kind := _kind(job, caller)):
                offers.append(Offer(job["created"], job["id"], kind, job["title"]))
        except (KeyError, TypeError):
            continue
    offers.sort(reverse=True)
    older_drafts = [offer for offer in offers if offer.kind == "original"][1:]
    return [offer for offer in offers if offer not in older_drafts]


def _kind(job: dict[str, Any], caller: Caller) -> str | None:
    pid = job["client_pid"]
    # /clear changes the session and keeps the process; a resume does the reverse.
    is_own = job["session"] == caller.session != "" or pid == caller.client_pid
    is_orphan = pid is None or not processes.is_running(pid)
    if job["agent"] == "extractor" or not (is_own or is_orphan):
        return None
    if job["state"] in ("queued", "running"):
        return "running"
    if job["state"] == "done" and not job["collected"]:
        return "result"
    if job["state"] == "failed" and not job["watched"] and not job["collected"]:
        return "failed"
    return "original" if is_own and job["state"] == "done" and job["draft"] else None
