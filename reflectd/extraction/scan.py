"""Reading a project's past sessions for what the user keeps saying."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from reflectd.corrections import themes
from reflectd.corrections.themes import Progress
from reflectd.extraction import bookmarks, extract, scan_themes
from reflectd.extraction.bookmarks import Bookmark
from reflectd.hosts import transcripts
from reflectd.jobs import prices, run_job
from reflectd.jobs.record import Input, Job
from reflectd.sessions import replay
from reflectd.sessions.context import Context
from reflectd.sessions.dice import Tally


class Surveyed(NamedTuple):
    path: Path
    copied: int
    """The bytes with which a fork repeats another session."""
    tally: Tally
    opening: str
    estimate_usd: float | None
    """None where there is nothing left to read."""
    model: str


class Reading(NamedTuple):
    spent_usd: float
    is_complete: bool


def survey(context: Context, unreadable: dict[Path, str]) -> list[Surveyed]:
    """Makes no model call. The sessions with the most friction come first."""
    surveyed = []
    for path in transcripts.of_project(context.project):
        if cause := transcripts.why_unreadable(path):
            unreadable[path] = cause
            continue
        copied = transcripts.copied_bytes(path)
        entries = list(transcripts.reader(path, copied))
        opening = next((entry.words for entry in entries if entry.kind == "prompt"), None)
        if opening is not None:
            prepared = prepare(context, path, copied)
            cost = estimate(*prepared) if prepared else None
            model = prepared[0].model if prepared else ""
            surveyed.append(Surveyed(path, copied, replay.totals(entries), opening, cost, model))
    return sorted(surveyed, key=lambda session: -session.tally.steers)


def estimate(job: Job, given: Input) -> float:
    """With room for the list of known rules, which grows as the scan goes on."""
    request = given.brief + given.message + " " * extract.KNOWN_CHARACTERS
    return prices.estimate(job, request)


def prepare(context: Context, path: Path, copied: int) -> tuple[Job, Input] | None:
    """The model sees the themes found so far, so grouping takes no call of its own."""
    progress = Progress.load_or_new(themes.path_of(context.project))
    known = [(theme_id, theme.text) for theme_id, theme in progress.by_frequency()]
    session = transcripts.session_of(path)
    mark = bookmarks.load(context.project).scanned.get(session, Bookmark(offset=0))
    offset, since = bookmarks.unread(path, mark)
    return extract.prepare(
        context, KIND, path, "scan", offset=offset or copied, since=since, also_known=known
    )


def unread(sessions: list[Surveyed], limit: int | None) -> tuple[list[Surveyed], float]:
    """Those to be read, and the most that reading them may cost."""
    chosen = [session for session in sessions if session.estimate_usd is not None][:limit]
    return chosen, sum(session.estimate_usd or 0 for session in chosen)


def read(
    context: Context, sessions: Iterable[Surveyed], stated: float, wait: Callable[[Job], Job]
) -> Reading:
    """One at a time, and no further than the `stated` cost is sure to reach."""
    spent = 0.0
    overshoot = 1.0
    for session in sessions:
        expected = session.estimate_usd or 0
        if spent + expected * overshoot > stated + 1e-9:
            return Reading(spent, is_complete=False)
        if prepared := prepare(context, session.path, session.copied):
            job = wait(run_job.submit(*prepared))
            cost = expected if job.cost_usd is None else job.cost_usd
            spent += cost
            overshoot = max(overshoot, cost / (expected or 1))
    return Reading(spent, is_complete=True)


def finish(job: Job, output: str) -> None:
    if job.excerpt:
        scan_themes.collect(job, job.excerpt, output)
        bookmarks.mark_read(job.project, job.excerpt)


KIND = extract.KIND._replace(action="scan", finish=finish)
