"""`check add`: drafting a check for a rule or a proposal, and trying it at once."""

from collections.abc import Mapping
from typing import NamedTuple

from reflectd.checks import adding, catalog, shown, switching, trials, trying
from reflectd.checks.catalog import Check
from reflectd.checks.drafts import Drafted
from reflectd.checks.trying import Tried
from reflectd.corrections import its_checks, seen, show, storage
from reflectd.corrections.record import Proposal
from reflectd.rules import remember
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.system.errors import ReflectdError


class Added(NamedTuple):
    drafted: Drafted
    tried: Tried | None = None
    """None for a check that is on just as it was given."""
    proposal: Proposal | None = None
    dropped: tuple[str, ...] = ()
    """The drafts that missed the slip, and have given way to this one."""


def add(context: Context, typed: str, keys: Mapping[str, object]) -> Added:
    rules = remember.rules_of(context)
    subject = _subject(rules, typed)
    proposal = subject if isinstance(subject, Proposal) else None
    drafted = _draft(rules, subject, keys)
    check = drafted.check
    if not check.waits:
        return Added(drafted)
    session = context.caller.session
    if session and context.config.enabled:
        show.note_draft(context, check)
    correction = seen.in_session(context.project, session).corrected.get(subject.id)
    tried = trying.at_once(context, check, correction.turn if correction else None)
    dropped = _drop_misses(context, drafted) if tried.slip.verdict == "caught" else []
    siblings = [name for name in drafted.siblings if name not in dropped]
    return Added(drafted._replace(siblings=siblings), tried, proposal, tuple(dropped))


def _draft(rules: RuleSet, subject: Rule | Proposal, keys: Mapping[str, object]) -> Drafted:
    if isinstance(subject, Proposal):
        return its_checks.draft(rules.project, subject, keys)
    waiting = storage.waiting(rules.project)
    orphans = adding.orphans(rules, lambda rule_id: any(one.says(rule_id) for one in waiting))
    return adding.add(rules.project, subject, keys, orphans)


def _subject(rules: RuleSet, typed: str) -> Rule | Proposal:
    proposal = storage.last_in_line(rules.project, typed)
    if proposal is None:
        return _by_its_start(rules, typed)
    if proposal.state == "waiting":
        return rules.same(proposal.title) or proposal
    if proposal.became:
        return rules.get(proposal.became)
    raise ReflectdError(f"no check was added, for the user has turned {proposal.id} down")


def _by_its_start(rules: RuleSet, typed: str) -> Rule | Proposal:
    waiting = {proposal.id: proposal for proposal in storage.waiting(rules.project)}
    try:
        return rules.get(typed)
    except ReflectdError:
        if not any(each.startswith(typed.strip().lower()) for each in waiting):
            raise
    return waiting[records.match_id("seed", typed, waiting)]


def _drop_misses(context: Context, drafted: Drafted) -> list[str]:
    """The agent may not remove a draft unasked, and the user should see only the mended one."""
    project = context.project
    told = shown.load(project, context.caller.session)
    unseen = [
        name for name in drafted.siblings if name in told.unseen and name not in told.versions
    ]
    others = (check for check in catalog.listed(project) if check.id in unseen)
    # One with another kind of trigger guards another part of the rule.
    alike = (check for check in others if check.latest.trigger == drafted.check.latest.trigger)
    misses = [check for check in alike if _has_missed(context, check)]
    for check in misses:
        switching.discard_draft(check)
    return [check.id for check in misses]


def _has_missed(context: Context, check: Check) -> bool:
    trial = trials.of(context.project, check)
    return trial is not None and trial.slip == "missed" and not check.is_in_repository
