"""The jobs that concern one session. Loads without pydantic, for the menu."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reflectd.sessions.caller import Caller
from reflectd.store import formats
from reflectd.store.projects import Project
from reflectd.system import paths, processes

# Those of the Job's own defaults that are read here.
DEFAULTS: dict[str, Any] = {
    "state": "queued",
    "session": "",
    "client_pid": None,
    "draft": "",
    "result": "",
    "watched": True,
    "collected": False,
}


class Offer(NamedTuple):
    created: str
    id: str
    kind: str
    """A `result` to collect, a `running` or `failed` job, or an `original` draft to take back."""
    title: str


def for_caller(project: Project, caller: Caller) -> list[Offer]:
    """Newest first."""
    offers, originals = [], []
    for stored in formats.peek_all("Job", paths.data() / "jobs"):
        job = DEFAULTS | stored
        try:
            for kind in _kinds(job, caller) if job["project_id"] == project.id else ():
                offer = Offer(job["created"], job["id"], kind, job["title"])
                if kind == "original":
                    originals.append((offer, job["draft"], job["result"]))
                else:
                    offers.append(offer)
        except (KeyError, TypeError):
            continue
    return sorted([*offers, *_of_the_last_draft(originals)], reverse=True)


def _kinds(job: dict[str, Any], caller: Caller) -> list[str]:
    pid = job["client_pid"]
    # /clear changes the session and keeps the process; a resume does the reverse.
    is_own = job["session"] == caller.session != "" or pid == caller.client_pid
    has_lost_its_client = pid is not None and not processes.is_running(pid)
    if not job["for_prompt"] or not (is_own or pid is None or has_lost_its_client):
        return []
    original = ["original"] if job["draft"] else []
    if job["state"] in ("queued", "running"):
        return ["running", *original] if has_lost_its_client else ["running"]
    if job["state"] == "done":
        return ["result"] if not job["collected"] else original if is_own else []
    is_unseen = not job["collected"] and (has_lost_its_client or not job["watched"])
    return ["failed", *original] if job["state"] == "failed" and is_unseen else []


def _of_the_last_draft(originals: list[tuple[Offer, str, str]]) -> Iterator[Offer]:
    """The last original and, if that was itself mostly a rewrite, those that it came from."""
    later: set[str] | None = None
    for offer, draft, result in sorted(originals, reverse=True):
        rewrite = set(str(result).split())
        if later is None or len(rewrite & later) > len(rewrite) / 2:
            later = set(str(draft).split())
            yield offer
