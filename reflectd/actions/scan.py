"""Reading a project's past sessions for what the user keeps saying."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from reflectd.actions import extract, remember
from reflectd.actions.context import Context
from reflectd.config.loading import load_config
from reflectd.hosts import transcripts
from reflectd.jobs import prices
from reflectd.jobs.record import Excerpt, Input, Job
from reflectd.rules import book, findings, gate, sameness, section
from reflectd.rules.ledger import Recurrence
from reflectd.seeds import inbox
from reflectd.seeds.record import Origin, Seed
from reflectd.sessions import replay
from reflectd.sessions.dice import Tally
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record

MOST_OFFERS = 5


class Theme(Model):
    text: str
    category: str
    replaces: str = ""
    sightings: list[Recurrence] = Field(default_factory=list)


class Progress(Record):
    """Saved after each session, so that a scan goes on where it stopped."""

    read: dict[str, int] = Field(default_factory=dict)
    themes: dict[str, Theme] = Field(default_factory=dict)

    def by_frequency(self) -> list[tuple[str, Theme]]:
        newest_first = reversed(self.themes.items())
        return sorted(newest_first, key=lambda item: -len(item[1].sightings))


class Surveyed(NamedTuple):
    path: Path
    copied: int
    """The bytes with which a fork repeats another session."""
    tally: Tally
    opening: str
    estimate_usd: float | None
    """None where there is nothing left to read."""


Offer = tuple[Theme, Seed | None]


def _path(project: Project) -> Path:
    return project.data / "scan.json"


def survey(context: Context) -> list[Surveyed]:
    """Makes no model call. The sessions with the most friction come first."""
    surveyed = []
    for path in transcripts.of_project(context.project):
        copied = transcripts.copied_bytes(path)
        entries = list(transcripts.reader(path, copied))
        opening = next((entry.text for entry in entries if entry.kind == "prompt"), None)
        if opening is not None:
            prepared = prepare(context, path, copied)
            cost = estimate(context, *prepared) if prepared else None
            surveyed.append(Surveyed(path, copied, replay.totals(entries), opening, cost))
    return sorted(surveyed, key=lambda session: -session.tally.steers)


def estimate(context: Context, job: Job, given: Input) -> float:
    """With room for the list of known rules, which grows as the scan goes on."""
    request = given.brief + given.message + " " * extract.KNOWN_CHARACTERS
    return prices.estimate(job, request, os.environ, context.config)


def prepare(context: Context, path: Path, copied: int) -> tuple[Job, Input] | None:
    """The model sees the themes found so far, so grouping takes no call of its own."""
    progress = Progress.load_or_new(_path(context.project))
    themes = [(theme_id, theme.text) for theme_id, theme in progress.by_frequency()]
    offset = progress.read.get(path.stem) or copied
    return extract.prepare(context, path, "scan", offset=offset, also_known=themes)


def finish(job: Job, stretch: Excerpt, output: str) -> None:
    answer, lines = findings.parse(output), []
    with (
        Progress.editing(_path(job.project)) as progress,
        book.editing(job.project, load_config(job.project)) as rules,
    ):
        for found in answer.rules:
            seen = extract.sighting(found, stretch)
            if (counted := extract.count_if_known(job, rules, found, seen)) is not None:
                lines += counted
                continue
            named = found.existing.strip()
            theme = progress.themes.get(named) if found.verdict == "same" else None
            if theme is None and not (found.verdict == "same" and rules.was_removed(named)):
                with suppress(gate.Refused):
                    new = Theme(
                        text=gate.admit(found.text),
                        category=section.known_category(rules.text, found.category)
                        or section.GENERAL,
                        replaces=named if found.verdict == "replaces" and rules.find(named) else "",
                    )
                    theme = progress.themes.setdefault(sameness.identity(new.text), new)
            if theme and seen.evidence and all(s.session != seen.session for s in theme.sightings):
                theme.sightings.append(seen)
        progress.read[stretch.session] = stretch.end
    job.result = "\n".join(lines)


def offer(context: Context) -> list[Offer]:
    """The most frequent themes. Those from two sessions or more wait in the inbox as proposals."""
    known = book.read(context.project, context.config)
    settled = {*known.ledger.history, *(rule.id for rule in known.rules)}
    offers: list[Offer] = []
    for theme_id, theme in Progress.load_or_new(_path(context.project)).by_frequency():
        is_repeated = len(theme.sightings) > 1
        has_repeats = bool(offers and offers[0][1])
        if len(offers) == MOST_OFFERS or not theme.sightings or (has_repeats and not is_repeated):
            break
        if theme_id not in settled:
            seed = _propose(context.project, theme) if is_repeated else None
            if not (seed and seed.archived):
                offers.append((theme, seed))
    return offers


def _propose(project: Project, theme: Theme) -> Seed:
    origin = Origin(source="scan", session=theme.sightings[0].session)
    proposal = Seed(
        kind="proposal",
        title=theme.text,
        category=theme.category,
        rule=theme.replaces,
        origin=origin,
    )
    with inbox.editing(project, inbox.plant(project, proposal)[0].id) as seed:
        seed.rationale = remember.evidence(theme.sightings)
    return seed
