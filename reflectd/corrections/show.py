"""Showing the user what the agent has proposed or drafted, one line each."""

from typing import NamedTuple

from reflectd import hosts
from reflectd.checks import catalog, describe, shown
from reflectd.checks.catalog import Check
from reflectd.corrections import inbox, seen
from reflectd.corrections.record import Proposal
from reflectd.rules import remember
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.text import display

_SCOPES = {"project": "", "private": "private", "user": "for all projects"}
_LONGEST_KEYS = 600


class Offers(NamedTuple):
    seeds: list[Seed]
    drafts: list[Check]


def note_draft(context: Context, check: Check) -> None:
    with shown.editing(context.project, context.caller.session) as told:
        if check.id not in told.unseen:
            told.unseen.append(check.id)


def waiting_checks(project: Project) -> dict[str, Check]:
    """By id, those that are off or have changed since they were switched on."""
    sound = [check for check in catalog.listed(project, verify=True) if check.definition]
    return {check.id: check for check in sound if check.change or not check.on}


def unseen(context: Context) -> Offers:
    project = context.project
    session = context.caller.session
    drafts = []
    if drafted := shown.load(project, session).unseen:
        waiting = waiting_checks(project)
        drafts = [waiting[check_id] for check_id in drafted if check_id in waiting]
    news = (inbox.find(project, one) for one in seen.in_session(project, session).unseen)
    return Offers([seed for seed in news if seed and not seed.archived], drafts)


def lines(context: Context, offers: Offers, *, by_id: bool = False) -> list[str]:
    """Each says all that keeping it would do, since that takes no further question."""
    invocation = hosts.named(context.caller.host).setup.invocation
    choices = len(offers.drafts) + sum(seed.kind == "proposal" for seed in offers.seeds)

    def keep(one_id: str) -> str:
        if by_id:
            return f"{invocation('keep')} {one_id}"
        return f"{invocation('keep')} [{one_id}]" if choices > 1 else invocation("keep")

    told = []
    for seed in offers.seeds:
        if isinstance(seed, Proposal):
            told.append(f"proposed rule: {_proposal(context, seed)} → {keep(seed.id)}")
        else:
            enforce = f"{invocation('enforce')} {seed.rule}"
            told.append(f"you had to repeat a rule again; {enforce} makes it a check")
    for check in offers.drafts:
        if _fits_a_line(check):
            told.append(f"drafted check: {_draft(check)} → {keep(check.id)}")
        else:
            told.append(f"drafted check, too long to show here → reflectd check on {check.id}")
    return [display.line(line) for line in told]


def mark_shown(context: Context, offers: Offers, turn: str = "", continued: bool = False) -> None:
    """A turn that a hook has `continued` ends twice, and what both ends show belongs together."""
    project = context.project
    session = context.caller.session
    drafts = [check for check in offers.drafts if _fits_a_line(check)]
    ids = [seed.id for seed in offers.seeds]
    proposal_ids = [seed.id for seed in offers.seeds if isinstance(seed, Proposal)]
    with shown.editing(project, session) as told:
        if (drafts or proposal_ids) and not (continued and told.turn == turn):
            told.turn = turn
            told.last = []
            told.with_proposals = False
        seen.mark_shown(project, session, ids, proposal_ids, same_turn=told.with_proposals)
        told.with_proposals |= bool(proposal_ids)
        told.last = list(dict.fromkeys([*told.last, *(check.id for check in drafts)]))
        told.versions |= {check.id: shown.version(check) for check in drafts}
        named = {check.id for check in offers.drafts}
        told.unseen = [check_id for check_id in told.unseen if check_id not in named]


def _proposal(context: Context, seed: Proposal) -> str:
    old = remember.rules_of(context).find(seed.rule) if seed.rule else None
    replaces = f"replaces “{old.text}”" if old else ""
    return f"“{seed.title}”" + _aside(_SCOPES[seed.scope], ", ".join(seed.paths), replaces)


def _draft(check: Check) -> str:
    replaces = "in place of the one that is on" if check.on else ""
    return describe.effect(check.latest) + _aside(_SCOPES[check.scope], replaces)


def _aside(*terms: str) -> str:
    return f" ({'; '.join(filter(None, terms))})" if any(terms) else ""


def _fits_a_line(check: Check) -> bool:
    """A line that was cut short could hide a pattern."""
    return len(describe.effect(check.latest)) <= _LONGEST_KEYS
