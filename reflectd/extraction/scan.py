"""Reading a project's past sessions for what the user keeps saying."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reflectd.config.loading import load_config
from reflectd.corrections import offer_rule, proposals, themes
from reflectd.corrections.themes import Progress, Theme
from reflectd.extraction import apply_findings, bookmarks, extract, findings
from reflectd.extraction.bookmarks import Bookmark
from reflectd.hosts import transcripts
from reflectd.jobs import prices, run_job
from reflectd.jobs.record import Excerpt, Input, Job
from reflectd.rules import changes, gate, recur, remember, sameness, section
from reflectd.seeds import inbox
from reflectd.seeds.record import Origin, Seed
from reflectd.sessions import replay
from reflectd.sessions.context import Context
from reflectd.sessions.dice import Tally
from reflectd.store.projects import Project

MOST_OFFERS = 5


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


Offer = tuple[Theme, Seed]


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
    mark = bookmarks.load(context.project).scanned.get(session)
    offset, since = bookmarks.unread(path, mark or Bookmark(offset=progress.read.get(session, 0)))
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
    spent, overshoot = 0.0, 1.0
    for session in sessions:
        expected = session.estimate_usd or 0
        if spent + expected * overshoot > stated + 1e-9:
            return Reading(spent, is_complete=False)
        if prepared := prepare(context, session.path, session.copied):
            job = wait(run_job.submit(*prepared))
            cost = expected if job.cost_usd is None else job.cost_usd
            spent, overshoot = spent + cost, max(overshoot, cost / (expected or 1))
    return Reading(spent, is_complete=True)


def finish(job: Job, output: str) -> None:
    if job.excerpt:
        _collect_themes(job, job.excerpt, output)
        bookmarks.mark_read(job.project, job.excerpt)


def _collect_themes(job: Job, excerpt: Excerpt, output: str) -> None:
    answer, effects = findings.parse(output), []
    with (
        Progress.editing(themes.path_of(job.project)) as progress,
        changes.editing(job.project, load_config(job.project), Path(job.cwd)) as rules,
    ):
        for found in answer.rules:
            seen = apply_findings.sighting(found, excerpt)
            if (counted := apply_findings.count_if_known(job, rules, found, seen)) is not None:
                effects += counted
                continue
            named = found.existing.strip()
            theme = progress.themes.get(named) if found.verdict == "same" else None
            if theme is None and not (found.verdict == "same" and rules.was_dropped(named)):
                with suppress(gate.Refused):
                    new = Theme(
                        text=gate.admit_from_model(found.text, seen.evidence),
                        category=rules.category(found.category) or section.GENERAL,
                        replaces=named if found.verdict == "replaces" and rules.find(named) else "",
                    )
                    theme = progress.themes.setdefault(sameness.identity(new.text), new)
            if theme is None or theme.is_settled:
                continue
            if seen.evidence and all(s.session != seen.session for s in theme.sightings):
                theme.sightings.append(seen)
                theme.is_correction |= found.signal == "correction"
    apply_findings.record(job, effects)


def offer(context: Context) -> tuple[list[Offer], int]:
    """The most frequent themes, which then wait in the inbox, and how many more are held back."""
    rules = remember.rules_of(context)
    offers: list[Offer] = []
    offered, new = proposals.load(context.project).offered, 0
    for theme_id, theme in Progress.load_or_new(themes.path_of(context.project)).by_frequency():
        is_strong = len(theme.sightings) > 1 or theme.is_correction
        if (
            is_strong
            and not theme.is_settled
            and not rules.was_dropped(theme_id)
            and not rules.same(theme.text)
        ):
            new += theme_id not in offered
            has_room = theme_id in offered or new <= MOST_OFFERS
            if has_room and (seed := _propose(context.project, theme)):
                offers.append((theme, seed))
    return offers, max(0, new - MOST_OFFERS)


def _propose(project: Project, theme: Theme) -> Seed | None:
    first = theme.sightings[0]
    proposal = Seed(
        kind="proposal",
        title=theme.text,
        said=first.evidence,
        category=theme.category,
        rule=theme.replaces,
        origin=Origin(source="scan", session=first.session),
    )
    if (offered := offer_rule.offer(project, proposal)) is None:
        return None
    with inbox.editing(project, offered.id) as seed:
        seed.rationale = recur.evidence(theme.sightings)
    return seed


KIND = extract.KIND._replace(action="scan", finish=finish)
