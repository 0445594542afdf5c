"""What a session's mod shows of its jobs: a line under the input box, and text for the box."""

from reflectd.hosts.events import Delivery, Event
from reflectd.jobs.record import Job
from reflectd.text import display
from reflectd.thinking import results

_TITLE_CHARACTERS = 24


def is_for(job: Job, look: Event, client_started: float) -> bool:
    """/clear keeps the process, and a resume the session. A pid may have been another client's."""
    is_same_client = job.client_pid == look.client_pid and job.created.timestamp() > client_started
    return job.for_prompt and (is_same_client or job.session == look.session)


def status(jobs: list[Job]) -> str:
    """It fits 80 columns, after the client's own sign and the plugin's name."""
    waiting = [job for job in _unseen(jobs) if job.awaits_collection]
    running = [job for job in jobs if not job.is_over]
    if waiting:
        what = "is ready" if waiting[0].state == "done" else "is back"
        line = f"📬 {_title(waiting[0])} {what}: empty the box, or Ctrl-G"
    elif running:
        line = _at_work(running[0])
    else:
        return ""
    others = len(waiting) + len(running) - 1
    return f"{line} +{others}" if others else line


def next_of(jobs: list[Job]) -> Delivery | None:
    """A failure that has only a line to show does not wait for the box."""
    unseen = sorted(_unseen(jobs), key=lambda job: job.awaits_collection)
    if not unseen:
        return None
    job = unseen[0]
    text = results.text_of(job) if job.awaits_collection else ""
    return Delivery(job.id, text, results.remark(job), _replaceable(job))


def _unseen(jobs: list[Job]) -> list[Job]:
    """Oldest first. Whoever waits for a job, or has named a file, gets its result another way."""
    left = [job for job in jobs if not (job.watched or job.target or job.collected)]
    ended = [job for job in left if job.awaits_collection or job.state == "failed"]
    return sorted(ended, key=lambda job: job.ended or job.created)


def _replaceable(job: Job) -> list[str]:
    """An image would be lost with its draft, so that has stayed in the box."""
    return results.drafts_of(job) if results.attachments(job) else []


def _at_work(job: Job) -> str:
    line = f"⏳ {job.doing} {_title(job)}"
    if job.mode == "interactive" and job.window and job.window.private:
        return f"{line}: Ctrl-G goes to the agent"
    return line


def _title(job: Job) -> str:
    return f"“{display.line(job.title, _TITLE_CHARACTERS)}”"
