"""Reading the user's words in many past sessions together, for what they keep asking for."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from reflectd.corrections import themes
from reflectd.corrections.themes import Progress
from reflectd.extraction import bookmarks, extract, scan_themes, words
from reflectd.extraction.findings import FoundThemes
from reflectd.extraction.known import Listing
from reflectd.extraction.survey import Surveyed
from reflectd.jobs import prices, run_job
from reflectd.jobs.record import Input, Job
from reflectd.rules import remember
from reflectd.sessions.context import Context
from reflectd.text import display, prompts

_KNOWN_CHARACTERS = 100_000
_MOST_THEMES = 12
_THEME_BYTES = 400
_READ_AGAIN_BYTES = 30_000


class Request(NamedTuple):
    sessions: list[Surveyed]
    known: Listing
    estimate_usd: float


class Plan(NamedTuple):
    unread: int
    requests: list[Request]
    model: str

    @property
    def stated_usd(self) -> float:
        return sum(request.estimate_usd for request in self.requests)


class Reading(NamedTuple):
    spent_usd: float
    is_complete: bool


def plan(context: Context, sessions: list[Surveyed], limit: int | None) -> Plan:
    """Makes no model call."""
    unread = [session for session in sessions if session.is_unread][:limit]
    if not unread:
        return Plan(0, [], "")
    batches = _packed(unread)
    if limit is None:
        _fill_up(batches[-1], [session for session in sessions if not session.is_unread])
    known = Listing(remember.rules_of(context), _KNOWN_CHARACTERS)
    requests = []
    for number, batch in enumerate(batches):
        job, given = _prepare(context, known, batch)
        growth = min(number * _MOST_THEMES * _THEME_BYTES, _KNOWN_CHARACTERS)
        request = given.brief + given.message + " " * growth
        requests.append(Request(batch, known, prices.estimate(job, request)))
    return Plan(len(unread), requests, job.model)


def _packed(sessions: list[Surveyed]) -> list[list[Surveyed]]:
    """Each goes into the first request that has room for it."""
    batches: list[list[Surveyed]] = []
    rooms: list[int] = []
    for session in sessions:
        size = words.size(session.lines)
        place = next((place for place, room in enumerate(rooms) if size <= room), len(rooms))
        if place == len(rooms):
            batches.append([])
            rooms.append(words.REQUEST_BYTES)
        batches[place].append(session)
        rooms[place] -= size
    return batches


def _fill_up(batch: list[Surveyed], read: list[Surveyed]) -> None:
    """What was asked for once before and once since shows only beside the earlier words."""
    taken = sum(words.size(session.lines) for session in batch)
    room = min(_READ_AGAIN_BYTES, words.REQUEST_BYTES - taken)
    for session in sorted(read, key=lambda session: session.excerpt.day, reverse=True):
        if 0 < (size := words.size(session.lines)) <= room:
            batch.append(session)
            room -= size


def _prepare(context: Context, known: Listing, batch: list[Surveyed]) -> tuple[Job, Input]:
    """The model sees the themes found so far, so grouping takes no call of its own."""
    settings = context.config.rules
    first, *others = (session.excerpt for session in batch)
    job = run_job.new(
        context,
        KIND,
        settings.model,
        title=display.count(len(batch), "past session"),
        backend=settings.backend,
        excerpt=first,
        more_excerpts=others,
    )
    progress = Progress.load_or_new(themes.path_of(context.project))
    so_far = [(key, theme.text) for key, theme in progress.by_frequency() if not theme.rule]
    message = known.message(words.numbered(session.lines for session in batch), so_far)
    forms = prompts.render("prompts/check-forms")
    brief = prompts.render("agents/scanner", most=_MOST_THEMES, forms=forms)
    return job, Input(brief=brief, message=message, output_schema=FoundThemes.model_json_schema())


def read(
    context: Context, requests: Iterable[Request], stated: float, wait: Callable[[Job], Job]
) -> Reading:
    """One at a time, and no further than the stated cost is sure to reach."""
    spent = 0.0
    overshoot = 1.0
    for sessions, known, expected in requests:
        if spent + expected * overshoot > stated + 1e-9:
            return Reading(spent, is_complete=False)
        job = wait(run_job.submit(*_prepare(context, known, sessions)))
        cost = expected if job.cost_usd is None else job.cost_usd
        spent += cost
        overshoot = max(overshoot, cost / (expected or 1))
    return Reading(spent, is_complete=True)


def finish(job: Job, output: str) -> None:
    scan_themes.collect(job, output)
    bookmarks.mark_read(job.project, *job.excerpts)


KIND = extract.KIND._replace(action="scan", agent="scanner", finish=finish)
