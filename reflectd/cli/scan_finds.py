"""How `reflectd rule scan` shows what it found, and asks about each find."""

from functools import partial

import click

from reflectd import hosts
from reflectd.checks import describe_trial, transfer
from reflectd.checks.catalog import Check
from reflectd.checks.trials import Draft
from reflectd.cli import check_views as views
from reflectd.cli import common
from reflectd.corrections import accept as accepting
from reflectd.corrections import describe, keep_checks
from reflectd.corrections.record import Proposal
from reflectd.extraction import scan_offers
from reflectd.extraction.scan_offers import Failing, Finds
from reflectd.rules.recurrence import Recurrence
from reflectd.rules.rule import Scope
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_MOST_IN_FULL = 5
_MOST_HITS = 2


def fields(context: Context, finds: Finds) -> dict[str, object]:
    def about(sightings: list[Recurrence], checks: list[Check]) -> dict[str, object]:
        return {
            "quotes": [seen.evidence for seen in scan_offers.two_quotes(sightings)],
            "checks": [_check_fields(draft) for draft in _tried(context, checks)],
        }

    offers = [
        {"text": theme.text, "sessions": len(theme.sightings), "seed": proposal.id}
        | about(theme.sightings, checks)
        for theme, proposal, checks in finds.offers
    ]
    not_working = [
        {"rule": rule.id, "text": rule.text, "sessions": len(sightings), "recurrences": since}
        | about(sightings, checks)
        for rule, sightings, since, checks in finds.failing
    ]
    return {"offers": offers, "not_working": not_working}


def show(context: Context, finds: Finds, *, ask: bool) -> None:
    if not finds.offers:
        common.say("Nothing new came up.")
    for theme, proposal, checks in finds.offers:
        sessions = display.count(len(theme.sightings), "session")
        views.say(["", f"{theme.text} ({sessions})", *_quotes(theme.sightings)])
        _settle(context, proposal, _tried(context, checks), ask=ask)
    if finds.held_back:
        common.say(f"\nAnother scan offers more of the {finds.held_back} left, at no cost.")
    for failing in finds.failing[:_MOST_IN_FULL]:
        views.say(["", _verdict(failing), *_quotes(failing.sightings)])
        _offer_its_checks(context, failing, ask=ask)
    if others := finds.failing[_MOST_IN_FULL:]:
        views.say(["", *map(_verdict, others)])


def show_memories(context: Context, memories: list[Proposal], *, ask: bool) -> None:
    for seed in memories:
        common.say(f"\n{seed.title} (from {hosts.named(seed.origin.host).title}'s memory)")
        _settle(context, seed, [], ask=ask)


def _tried(context: Context, checks: list[Check]) -> list[Draft]:
    if not checks:
        return []
    with views.progress_bar() as progress:
        return scan_offers.tried(context, checks, progress)


def _check_fields(draft: Draft) -> dict[str, object]:
    counts = {"calls", "turns", "covered", "stopped", "unseen"}
    backtest = draft.trial.model_dump(include=counts) if draft.trial else None
    return transfer.fields(draft.check) | {"backtest": backtest}


def _quotes(sightings: list[Recurrence]) -> list[str]:
    quotes = scan_offers.two_quotes(sightings)
    return [f"- {seen.date}: “{display.line(seen.evidence)}”" for seen in quotes]


def _verdict(failing: Failing) -> str:
    """A line that git does not know counts as written when its file was last saved."""
    rule, sightings, since, _ = failing
    text = display.line(rule.text, 300)
    asked = f"you asked in {display.count(len(sightings), 'session')}"
    if not since:
        return f"Already a rule: {text} ({asked}, and it may be newer than those)"
    if since < len(sightings):
        asked += f", at least {since} since it was written"
    return f"A rule that is not working: {text} ({asked})"


def _offer_its_checks(context: Context, failing: Failing, *, ask: bool) -> None:
    views.say(f"Its check {check.id} is on." for check in failing.checks if check.on)
    for draft in _tried(context, failing.checks):
        _say_clipped(describe_trial.with_hits(*draft, _MOST_HITS))
        if ask and click.confirm("Switch it on?", err=True):
            _switch_on(context, draft.check, None)
        else:
            common.say(f"It is off until you run: reflectd check on {draft.check.id}")


def _settle(context: Context, proposal: Proposal, drafts: list[Draft], *, ask: bool) -> None:
    _say_clipped(describe.what_comes_with(context, proposal, drafts, _MOST_HITS))
    answer = _ask(drafts) if ask else "n"
    if answer == "n":
        common.say(f"It waits in Ctrl-G, or: reflectd rule accept {proposal.id}")
        return
    shown = [draft.check for draft in drafts]
    accept = partial(accepting.accept, context, proposal)
    kept = keep_checks.keep_rule(context, proposal, accept, shown.__contains__)
    views.say(kept.lines)
    for check, was_seen in kept.drafts:
        if answer == "y" and was_seen:
            _switch_on(context, check, kept.done.rule.scope)
        else:
            common.say(keep_checks.leave_out(context, check))


def _ask(drafts: list[Draft]) -> str:
    if not drafts:
        return "y" if click.confirm("Make it a rule?", err=True) else "n"
    answers = click.Choice(["y", "yes", "r", "rule", "n", "no"], case_sensitive=False)
    question = "Keep the rule and its check? [y/N, or r for the rule alone]"
    answer = click.prompt(
        question, "n", type=answers, show_choices=False, show_default=False, err=True
    )
    return str(answer)[0]


def _switch_on(context: Context, check: Check, scope: Scope | None) -> None:
    try:
        views.say(keep_checks.switch_on(context, check, scope))
    except ReflectdError as error:  # the other finds are still to be shown
        views.say([f"⚠ {check.id} was not switched on: {error}"])


def _say_clipped(lines: list[str]) -> None:
    """The hits are indented."""
    views.say(display.clip(line, views.width()) if line[0] == " " else line for line in lines)
