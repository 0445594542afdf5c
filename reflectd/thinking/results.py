"""A finished job's text in the input box: finding it there, and taking it out again."""

from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import editor
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.store.projects import Project
from reflectd.text import display, prompts
from reflectd.thinking import enhance

# Anything shorter could as well be the start of a line that the user wrote.
_UNMISTAKABLE_CHARACTERS = 40


class Landed(NamedTuple):
    job: Job
    before: str
    after: str
    """The text round it in the box."""


def text_of(job: Job) -> str:
    return enhance.for_the_box(job) if job.draft else job.result


def land(job: Job, prompt: Path) -> None:
    if job.draft:
        enhance.land(job, prompt)
    else:
        editor.append(prompt, job.result)


def drafts_of(job: Job) -> list[str]:
    """The forms in which an enhancer's draft may still stand in the box."""
    return [draft.strip() for draft in enhance.as_typed(job)]


def attachments(job: Job) -> list[str]:
    return hosts.named(job.host).require_editor().attachments(job.draft)


def lost_images(job: Job, box: str) -> str:
    """A client drops an image whose token has left the box, and a new token does not bring it."""
    lost = [token for token in attachments(job) if token not in box]
    return f"⚠ {' '.join(lost)} left with the draft: paste it again" if lost else ""


def remark(job: Job) -> str:
    """What the user is told as its text arrives, or in place of any."""
    told = []
    if job.state == "failed":
        told.append(f"the {job.noun} failed: {display.line(job.error, 300).rstrip('.')}")
    if job.state != "done" and job.holds_draft:
        told.append("your draft is back")
    told += [job.warning, enhance.loss(job)]
    return "; ".join(filter(None, told))


def in_the_box(project: Project, prompt: Path) -> list[Landed]:
    """Those that stand there unchanged, from the top down."""
    box = editor.read(prompt).text
    squeezed = _squeezed(box)
    if not squeezed:
        return []
    taken = (job for job in jobs.listed(project) if job.for_prompt and job.collected and job.result)
    found = (_find(job, box, squeezed) for job in reversed(list(taken)))
    return sorted(filter(None, found), key=lambda landed: len(landed.before))


def take_out(landed: Landed, prompt: Path, in_its_place: str = "") -> None:
    if _squeezed(in_its_place) in map(_squeezed, (landed.before, landed.after)):
        in_its_place = ""
    parts = (landed.before.rstrip(), in_its_place, landed.after.lstrip("\r\n "))
    editor.write(prompt, prompts.join(*parts))


def _find(job: Job, box: str, squeezed: str) -> Landed | None:
    """A client may change tabs and line ends, so white space does not count."""
    wanted = _squeezed(text_of(job))
    at = squeezed.rfind(wanted)
    if at < 0 or not wanted:
        return None
    places = [place for place, character in enumerate(box) if not character.isspace()]
    before = box[: places[at]]
    after = box[places[at + len(wanted) - 1] + 1 :]
    opens_a_line = not before.rpartition("\n")[2].strip()
    ends_a_line = not after.partition("\n")[0].strip()
    if opens_a_line and (ends_a_line or len(wanted) >= _UNMISTAKABLE_CHARACTERS):
        return Landed(job, before, after)
    return None


def _squeezed(text: str) -> str:
    return "".join(text.split())
