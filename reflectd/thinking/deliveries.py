"""What a session's mod shows of its jobs: a line under the input box, and text for the box."""

from reflectd.hosts.events import Delivery, Event
from reflectd.jobs.record import Job
from reflectd.sessions import mod
from reflectd.text import display
from reflectd.thinking import results

_TITLE_COLUMNS = 22


def is_for(job: Job, look: Event, client_started: float) -> bool:
    """/clear keeps the process, and a resume the session."""
    is_resumed = job.session == look.session and not _is_open_elsewhere(job, look)
    return job.for_prompt and (job.is_of(look.client_pid, client_started) or is_resumed)


def _is_open_elsewhere(job: Job, look: Event) -> bool:
    """One session may be open in two terminals, and the one that asked gets the result."""
    return job.client_pid != look.client_pid and mod.runs_in(job.client_pid) and not job.is_orphan


def status(jobs: list[Job]) -> str:
    """It fits 80 columns, after the client's own sign and the plugin's name."""
    waiting = [job for job in _unseen(jobs) if job.awaits_collection]
    running = [job for job in jobs if not job.is_over]
    if not (waiting or running):
        return ""
    job, *others = waiting + running
    title = f"“{display.title(job.title, _TITLE_COLUMNS)}”"
    if others:
        title += f" (+{len(others)})"
    if waiting:
        what = "is ready" if job.state == "done" else "is back"
        how = "Ctrl-G, Ctrl-R" if results.attachments(job) else "empty the box, or Ctrl-G"
        return f"📬 {title} {what}: {how}"
    if job.mode == "interactive" and job.window and job.window.private:
        return f"⏳ {job.doing} {title}: Ctrl-G goes there"
    return f"⏳ {job.doing} {title}"


def next_of(jobs: list[Job]) -> Delivery | None:
    """A failure that has only a line to show does not wait for the box."""
    unseen = sorted(_unseen(jobs), key=lambda job: job.awaits_collection)
    if not unseen:
        return None
    job = unseen[0]
    text = results.text_of(job) if job.awaits_collection else ""
    otherwise = results.lost_images(job, box="")
    return Delivery(job.id, text, results.remark(job), _replaceable(job), otherwise)


def _unseen(jobs: list[Job]) -> list[Job]:
    """Oldest first. Whoever waits for a job, or has named a file, gets its result another way."""
    left = [job for job in jobs if not (job.watched or job.target or job.collected)]
    ended = [job for job in left if job.awaits_collection or job.state == "failed"]
    return sorted(ended, key=lambda job: job.ended or job.created)


def _replaceable(job: Job) -> list[str]:
    """An image would be lost with its draft, so that has stayed in the box."""
    return results.drafts_of(job) if results.attachments(job) else []
