"""Which proposals and drafts are news to a session's user, and noting that a line showed them."""

from collections.abc import Iterable
from dataclasses import dataclass

from reflectd.checks import catalog, describe, shown, trials
from reflectd.checks.catalog import Check
from reflectd.checks.trials import Trial
from reflectd.corrections import inbox, its_checks, seen, storage
from reflectd.corrections.record import Proposal
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store.projects import Project

_LONGEST_KEYS = 600


@dataclass(frozen=True)
class Offers:
    seeds: list[Seed]
    drafts: list[Check]
    """With those that belong to the proposals among the seeds."""
    trials: dict[str, Trial | None]
    """By each draft's id. A backtest may finish between a line and the note that it was shown."""

    def __bool__(self) -> bool:
        return bool(self.seeds or self.drafts)

    @property
    def proposals(self) -> list[Proposal]:
        return [seed for seed in self.seeds if isinstance(seed, Proposal)]

    @property
    def lone_drafts(self) -> list[Check]:
        """Those for a rule that is there already."""
        theirs = [one for each in self.proposals for one in its_checks.among(self.drafts, each)]
        return [check for check in self.drafts if check not in theirs]


def together(project: Project, seeds: Iterable[Seed], drafts: Iterable[Check]) -> Offers:
    """A proposal and its drafts are one offer, whichever of them is named."""
    by_id = {seed.id: seed for seed in seeds}
    checks = {check.id: check for check in drafts}
    for proposal in storage.waiting(project) if checks else ():
        if its_checks.among(checks.values(), proposal):
            by_id.setdefault(proposal.id, proposal)
    for seed in by_id.values():
        if isinstance(seed, Proposal):
            checks |= {check.id: check for check in its_checks.waiting_with(project, seed)}
    tried = {check.id: trials.of(project, check) for check in checks.values()}
    return Offers(list(by_id.values()), list(checks.values()), tried)


def note_draft(context: Context, check: Check) -> None:
    """The next turn's end shows it, even if an earlier one did."""
    with shown.editing(context.project, context.caller.session) as told:
        told.unseen = list(dict.fromkeys([*told.unseen, check.id]))


def when_tried(context: Context, check: Check) -> None:
    """The first turn's end after its backtest shows it."""
    with shown.editing(context.project, context.caller.session) as told:
        told.being_tried = list(dict.fromkeys([*told.being_tried, check.id]))


def take_back(context: Context, check: Check) -> None:
    """A bare keep passes it over from now on."""
    with shown.editing(context.project, context.caller.session) as told:
        told.forget({check.id})
        told.last = [check_id for check_id in told.last if check_id != check.id]
    seen.forget_offer(context.project, context.caller.session, check.id)


def waiting_checks(project: Project) -> dict[str, Check]:
    return {check.id: check for check in catalog.waiting(project)}


def unseen(context: Context) -> Offers:
    project = context.project
    session = context.caller.session
    told = shown.load(project, session)
    waiting = waiting_checks(project) if told.unseen or told.being_tried else {}
    drafts = [waiting[check_id] for check_id in told.unseen if check_id in waiting]
    running = (waiting[check_id] for check_id in told.being_tried if check_id in waiting)
    drafts += [check for check in running if trials.is_finished(project, check)]
    news = (inbox.find(project, one) for one in seen.in_session(project, session).unseen)
    return together(project, (seed for seed in news if seed and not seed.archived), drafts)


def passed_over(context: Context) -> Offers:
    """The latest offer that the session has shown, and that the user has yet to decide on."""
    project = context.project
    proposals = {proposal.id: proposal for proposal in storage.waiting(project)}
    checks = {check.id: check for check in catalog.listed(project) if check.awaits_a_yes}
    for one in reversed(seen.in_session(project, context.caller.session).offered):
        if one in proposals:
            return together(project, [proposals[one]], [])
        if one in checks:
            return together(project, [], [checks[one]])
    return together(project, [], [])


def mark_shown(context: Context, offers: Offers, turn: str = "", continued: bool = False) -> None:
    """A turn that a hook has `continued` ends twice, and what both ends show belongs together."""
    project = context.project
    session = context.caller.session
    drafts = [check for check in offers.drafts if fits_a_line(check)]
    lone_ids = [check.id for check in offers.lone_drafts if check in drafts]
    ids = [seed.id for seed in offers.seeds]
    proposal_ids = [proposal.id for proposal in offers.proposals]
    with shown.editing(project, session) as told:
        if (lone_ids or proposal_ids) and not (continued and told.turn == turn):
            told.turn = turn
            told.last = []
            told.with_proposals = False
        same_turn = told.with_proposals
        seen.mark_shown(project, session, ids, proposal_ids, lone_ids, same_turn=same_turn)
        told.with_proposals |= bool(proposal_ids)
        told.last = list(dict.fromkeys([*told.last, *lone_ids]))
        told.forget({check.id for check in offers.drafts})
        for check in drafts:
            trial = offers.trials[check.id]
            told.versions[check.id] = shown.version(check, trial)
            if trial and not trial.is_finished:
                told.being_tried.append(check.id)


def fits_a_line(check: Check) -> bool:
    """A line that was cut short could hide a pattern."""
    return len(describe.effect(check.latest)) <= _LONGEST_KEYS
