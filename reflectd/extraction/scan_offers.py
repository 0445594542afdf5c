"""What a scan puts before the user: the strongest themes, and the rules that are not working."""

from contextlib import suppress
from typing import NamedTuple

from reflectd.checks import adding, catalog, trials, trying
from reflectd.checks.backtest import Progress as ShowProgress
from reflectd.checks.catalog import Check
from reflectd.checks.trials import Draft, Trial
from reflectd.corrections import its_checks, offer, storage, themes
from reflectd.corrections.match import Known
from reflectd.corrections.record import Proposal
from reflectd.corrections.themes import Progress, Theme
from reflectd.extraction.survey import Surveyed
from reflectd.rules import recur, remember
from reflectd.rules.recurrence import Recurrence
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError

_MOST_OFFERS = 5


class Offer(NamedTuple):
    theme: Theme
    proposal: Proposal
    checks: list[Check]


class Failing(NamedTuple):
    """An instruction that the user has gone on asking for."""

    rule: Rule
    sightings: list[Recurrence]
    """One for each session."""
    since_written: int
    checks: list[Check]


class Finds(NamedTuple):
    offers: list[Offer]
    held_back: int
    failing: list[Failing]


def gather(context: Context, sessions: list[Surveyed]) -> Finds:
    """The most frequent themes then wait in the inbox, each with its drafted check."""
    known = Known(remember.rules_of(context))
    progress = Progress.load_or_new(themes.path_of(context.project))
    offers = []
    new = 0
    for key, theme in progress.by_frequency():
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
            _draft_once(known.rules, key, theme, proposal)
            offers.append(
                Offer(theme, proposal, its_checks.waiting_with(context.project, proposal))
            )
    return Finds(offers, max(0, new - _MOST_OFFERS), _failing(known.rules, progress, sessions))


def tried(context: Context, checks: list[Check], progress: ShowProgress | None) -> list[Draft]:
    """Those that the user has yet to decide on, each with a finished backtest."""
    waiting = [check for check in checks if check.awaits_a_yes]
    for check in waiting:
        if not trials.is_finished(context.project, check):
            trying.whole(context, check, Trial(), progress)
    return trials.with_each(context.project, waiting)


def two_quotes(sightings: list[Recurrence]) -> list[Recurrence]:
    """The first is the one that the model found clearest. A short one is most to the point."""
    quoted = [seen for seen in sightings if seen.evidence]
    return quoted[:1] + sorted(quoted[1:], key=lambda seen: len(seen.evidence))[:1]


def _propose(known: Known, theme: Theme) -> Proposal | None:
    first = theme.sightings[0]
    found = Proposal(
        title=theme.text,
        said=first.evidence,
        category=theme.category,
        rule=theme.replaces,
        origin=Origin(source="scan", session=first.session),
    )
    found.take_scope_of(known.rules.find(theme.replaces) if theme.replaces else None)
    waiting = offer.offer(known, found)
    if waiting is None:
        return None
    with storage.proposals_of(known.rules.project).editing(waiting.id) as proposal:
        proposal.rationale = recur.evidence(theme.sightings)
    return proposal


def _failing(rules: RuleSet, progress: Progress, sessions: list[Surveyed]) -> list[Failing]:
    words = {(s.excerpt.session, line.at): line for s in sessions for line in s.lines}
    found = []
    for rule in rules.everything:
        recurrences = rules.history(rule).recurrences
        sightings = {seen.session: seen for seen in recurrences}
        theme = progress.themes.get(rule.id)
        if theme and theme.rule:
            _draft_once(rules, rule.id, theme, rule)
            for seen in theme.moments:
                line = words.get((seen.session, seen.at))
                quoted = seen.model_copy(update={"evidence": line.quote if line else ""})
                sightings.setdefault(seen.session, quoted)
        if sightings:
            found.append(Failing(rule, list(sightings.values()), len(recurrences), []))
    checks = catalog.listed(rules.project, verify=True) if found else []
    for failing in found:
        failing.checks.extend(its_checks.of_rule(rules, failing.rule, checks))
    return sorted(found, key=lambda one: (-one.since_written, -len(one.sightings)))


def _draft_once(rules: RuleSet, key: str, theme: Theme, subject: Rule | Proposal) -> None:
    """So a draft that the user has removed does not come back, and none of theirs is revised."""
    if not theme.check or theme.was_drafted:
        return
    project = rules.project
    with suppress(ReflectdError):  # the model's keys are no check, and the rule stands alone
        if isinstance(subject, Rule) and not its_checks.of_rule(rules, subject):
            adding.add(project, subject, theme.check, adoptable=set())
        elif isinstance(subject, Proposal) and not its_checks.waiting_with(project, subject):
            its_checks.draft(project, subject, theme.check)
    with Progress.editing(themes.path_of(rules.project)) as progress:
        progress.themes[key].was_drafted = True
