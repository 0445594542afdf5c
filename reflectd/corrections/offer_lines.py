"""One line for each offer. It says all that a yes would do, for no question follows."""

from reflectd import hosts
from reflectd.checks import catalog, describe, describe_trial
from reflectd.checks.catalog import Check
from reflectd.corrections import its_checks, seen, show
from reflectd.corrections.record import Proposal
from reflectd.corrections.show import Offers
from reflectd.rules import remember
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.text import display

_SCOPES = {"project": "", "private": "private", "user": "for all projects"}
_LONGEST_INSTRUCTION = 200


def lines(context: Context, offers: Offers, *, by_id: bool = False) -> list[str]:
    invocation = hosts.named(context.caller.host).setup.invocation
    lone_drafts = offers.lone_drafts
    choices = len(lone_drafts) + len(offers.proposals)

    def keep(one_id: str) -> str:
        if by_id:
            return f"{invocation('keep')} {one_id}"
        return f"{invocation('keep')} [{one_id}]" if choices > 1 else invocation("keep")

    told = []
    for seed in offers.seeds:
        if isinstance(seed, Proposal):
            told.append(f"{_proposal(context, offers, seed)} → {keep(seed.id)}")
        elif all(check.rule != seed.rule for check in lone_drafts):
            told.append(_repeated_again(context, seed, invocation("enforce")))
    for check in lone_drafts:
        if show.fits_a_line(check):
            told.append(f"{_draft(context, offers, check)} → {keep(check.id)}")
        else:
            told.append(f"drafted check, too long to show here → reflectd check on {check.id}")
    return [display.line(line) for line in told]


def replaced(context: Context, proposal: Proposal) -> str:
    """With the checks that go off."""
    if not proposal.rule:
        return ""
    rules = remember.rules_of(context)
    old = rules.find(proposal.rule)
    if old is None:
        return ""
    outdated = its_checks.outdated_by(rules, proposal)
    effects = (describe.effect(check.approved or check.latest) for check in outdated)
    going = "".join(f"; its check goes off: {effect}" for effect in effects)
    return f"replaces “{old.text}”{going}"


def _proposal(context: Context, offers: Offers, proposal: Proposal) -> str:
    terms = (_SCOPES[proposal.scope], ", ".join(proposal.paths), replaced(context, proposal))
    rule = f"“{proposal.title}”{_aside(*terms)}"
    checks = [_check(offers, check) for check in its_checks.among(offers.drafts, proposal)]
    return " ".join([rule, *checks]) if checks else f"proposed rule: {rule}"


def _check(offers: Offers, check: Check) -> str:
    if not show.fits_a_line(check):
        return f"Its check is too long to show here, and needs `reflectd check on {check.id}`."
    return f"Check: {describe_trial.summary(check, offers.trials[check.id])}"


def _draft(context: Context, offers: Offers, check: Check) -> str:
    scope = _aside(_SCOPES[check.scope])
    if check.rule in seen.in_session(context.project, context.caller.session).corrected:
        rule = display.line(check.says, _LONGEST_INSTRUCTION)
        return f"“{rule}”{_aside('said again', _SCOPES[check.scope])} {_check(offers, check)}"
    return f"drafted check{scope}: {describe_trial.summary(check, offers.trials[check.id])}"


def _repeated_again(context: Context, seed: Seed, enforce: str) -> str:
    has_one = any(check.on and check.rule == seed.rule for check in catalog.listed(context.project))
    remedy = "mends its check" if has_one else "makes it a check"
    return f"you had to repeat a rule again; {enforce} {seed.rule} {remedy}"


def _aside(*terms: str) -> str:
    return f" ({'; '.join(filter(None, terms))})" if any(terms) else ""
