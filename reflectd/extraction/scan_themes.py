"""Gathering a scan's finds into themes, and offering the strongest as proposals."""

from pathlib import Path
from typing import NamedTuple

from reflectd.config.loading import load_config
from reflectd.corrections import offer, storage, themes
from reflectd.corrections.match import Known
from reflectd.corrections.record import Proposal
from reflectd.corrections.themes import Progress, Theme
from reflectd.extraction import apply_findings, findings
from reflectd.extraction.findings import FoundRule
from reflectd.jobs.record import Excerpt, Job
from reflectd.rules import changes, gate, recur, remember, sameness, section
from reflectd.rules.recurrence import Recurrence
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context

_MOST_OFFERS = 5


class Offer(NamedTuple):
    theme: Theme
    proposal: Proposal


def collect(job: Job, excerpt: Excerpt, output: str) -> None:
    answer = findings.parse(output)
    effects = []
    with (
        Progress.editing(themes.path_of(job.project)) as progress,
        changes.editing(
            job.project, load_config(job.project), Path(job.cwd), judges_the_past=True
        ) as rules,
    ):
        known = Known(rules)
        for found in answer.rules:
            seen = apply_findings.sighting(found, excerpt)
            if (counted := apply_findings.count_if_known(rules, known, found, seen)) is not None:
                effects += counted
            elif theme := _theme_of(found, seen, rules, progress):
                _add_sighting(theme, found, seen)
    apply_findings.record(job, effects)


def offer_strongest(context: Context) -> tuple[list[Offer], int]:
    """The most frequent themes, which then wait in the inbox, and how many more are held back."""
    known = Known(remember.rules_of(context))
    offers = []
    new = 0
    for _, theme in Progress.load_or_new(themes.path_of(context.project)).by_frequency():
        is_strong = len(theme.sightings) > 1 or theme.is_correction
        if theme.is_settled or not is_strong:
            continue
        first = theme.sightings[0]
        is_new = known.match(theme.text, first.session, first.evidence).verdict == "new"
        if is_new:
            new += 1
        if is_new and new > _MOST_OFFERS:
            continue
        if proposal := _propose(known, theme):
            offers.append(Offer(theme, proposal))
    return offers, max(0, new - _MOST_OFFERS)


def _theme_of(
    found: FoundRule, seen: Recurrence, rules: RuleSet, progress: Progress
) -> Theme | None:
    named = found.existing.strip()
    if found.verdict == "same" and named in progress.themes:
        return progress.themes[named]
    if found.verdict == "same" and rules.was_dropped(named):
        return None
    try:
        text = gate.admit_from_model(found.text, seen.evidence)
    except gate.Refused:
        return None
    new = Theme(text=text, category=rules.category(found.category) or section.GENERAL)
    if found.verdict == "replaces" and rules.find(named):
        new.replaces = named
    return progress.themes.setdefault(sameness.identity(text), new)


def _add_sighting(theme: Theme, found: FoundRule, seen: Recurrence) -> None:
    is_counted = any(earlier.session == seen.session for earlier in theme.sightings)
    if seen.evidence and not is_counted and not theme.is_settled:
        theme.sightings.append(seen)
        theme.is_correction |= found.signal == "correction"


def _propose(known: Known, theme: Theme) -> Proposal | None:
    first = theme.sightings[0]
    found = Proposal(
        title=theme.text,
        said=first.evidence,
        category=theme.category,
        rule=theme.replaces,
        origin=Origin(source="scan", session=first.session),
    )
    waiting = offer.offer(known, found)
    if waiting is None:
        return None
    with storage.proposals_of(known.rules.project).editing(waiting.id) as proposal:
        proposal.rationale = recur.evidence(theme.sightings)
    return proposal
