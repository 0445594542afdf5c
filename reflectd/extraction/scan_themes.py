"""Gathering a scan's finds into themes. Code counts the sessions, from the lines that are cited."""

from pathlib import Path

from reflectd.config.loading import load_config
from reflectd.corrections import themes
from reflectd.corrections.match import Known
from reflectd.corrections.themes import Progress, Theme
from reflectd.extraction import apply_findings, findings
from reflectd.extraction.apply_findings import Effect
from reflectd.extraction.findings import FoundTheme, FoundThemes
from reflectd.jobs.record import Job
from reflectd.rules import changes, gate, sameness
from reflectd.rules.changes import Editor
from reflectd.rules.recurrence import Recurrence
from reflectd.rules.rule import Rule


def collect(job: Job, output: str) -> None:
    answer = findings.parse(output, FoundThemes)
    lines = [
        apply_findings.sighting(number, excerpt)
        for excerpt in job.excerpts
        for number in range(1, len(excerpt.said) + 1)
    ]
    effects = []
    with (
        Progress.editing(themes.path_of(job.project)) as progress,
        changes.editing(
            job.project, load_config(job.project), Path(job.cwd), judges_the_past=True
        ) as rules,
    ):
        known = Known(rules)
        for found in answer.rules:
            cited = [lines[n - 1] for n in (found.said, *found.also_said) if 0 < n <= len(lines)]
            if not cited:
                continue
            if rule := apply_findings.rule_that_says(known, found):
                effects += _count_against(rules, progress, rule, found, cited)
            elif theme := _theme_of(found, cited[0], known, progress):
                _add_sightings(theme, found, cited)
    apply_findings.record(job, effects)


def _count_against(
    rules: Editor, progress: Progress, rule: Rule, found: FoundTheme, cited: list[Recurrence]
) -> list[Effect]:
    """The quotes go into the rule's own history, and are deleted with it."""
    if found.signal == "approval":
        return []
    theme = progress.themes.setdefault(rule.id, Theme(text=rule.text, category=rule.category))
    theme.settle()
    theme.rule = rule.id
    wordless = (seen.model_copy(update={"evidence": ""}) for seen in cited)
    theme.moments = _one_a_session([*theme.moments, *wordless])
    theme.check = theme.check or found.check_keys
    return [effect for seen in cited for effect in apply_findings.count(rules, rule, seen)]


def _theme_of(
    found: FoundTheme, seen: Recurrence, known: Known, progress: Progress
) -> Theme | None:
    rules = known.rules
    named = found.existing.strip()
    text = found.text
    if found.verdict == "same":
        if named in progress.themes:
            return progress.themes[named]
        proposal = next((one for one in known.proposals if one.says(named)), None)
        if rules.was_dropped(named) or (proposal and proposal.state != "waiting"):
            return None
        text = proposal.title if proposal else text
    try:
        text = gate.admit_from_model(text, seen.evidence)
    except gate.Refused:
        return None
    new = Theme(text=text, category=rules.category(found.category) or "")
    if found.verdict == "replaces" and rules.find(named):
        new.replaces = named
    return progress.themes.setdefault(sameness.identity(text), new)


def _add_sightings(theme: Theme, found: FoundTheme, cited: list[Recurrence]) -> None:
    if theme.is_settled:
        return
    theme.sightings = _one_a_session([*theme.sightings, *cited])
    theme.is_correction |= found.signal == "correction"
    theme.check = theme.check or found.check_keys


def _one_a_session(sightings: list[Recurrence]) -> list[Recurrence]:
    first: dict[str, Recurrence] = {}
    for seen in sightings:
        first.setdefault(seen.session, seen)
    return list(first.values())
