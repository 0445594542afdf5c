"""What a yes does to checks. A draft goes on only as it was shown, and with its backtest."""

from collections.abc import Callable
from typing import NamedTuple

from reflectd.checks import announce, catalog, describe, describe_moves, shown, switching, trials
from reflectd.checks.catalog import Check
from reflectd.corrections import its_checks, offer_lines, show
from reflectd.corrections.record import Proposal
from reflectd.rules import remember
from reflectd.rules.adding import Remembered
from reflectd.rules.rule import Scope
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import failures


class Kept(NamedTuple):
    done: Remembered
    lines: list[str]
    drafts: list[tuple[Check, bool]]
    """They have the rule's id and scope by now. Each comes with whether the user has seen it."""


def keep_rule(
    context: Context,
    proposal: Proposal,
    accept: Callable[[], Remembered],
    has_seen: Callable[[Check], bool],
) -> Kept:
    """Has `accept` write the rule, and ends the checks of the rule that it replaces."""
    project = context.project
    seen = {one.latest.bare: has_seen(one) for one in its_checks.waiting_with(project, proposal)}
    outdated = its_checks.outdated_by(remember.rules_of(context), proposal) if proposal.rule else []
    done = accept()
    lines = describe_moves.remembered(done) + _switch_off(context, outdated)
    waiting = catalog.waiting(project) if seen else []
    tied = (one for one in waiting if one.rule == done.rule.id and not one.is_in_repository)
    return Kept(done, lines, [(one, seen.get(one.latest.bare, False)) for one in tied])


def _switch_off(context: Context, outdated: list[Check]) -> list[str]:
    """One may have a new id by now, if the rule's successor has another scope."""
    approved = [check.approved for check in outdated]
    lines = []
    for check in catalog.listed(context.project) if approved else ():
        if check.on and check.approved in approved:
            switching.switch_off(context, check, was_asked_for=True)
            lines.append(
                f"The old rule's check is off; `reflectd check remove {check.id}` deletes it."
            )
    return lines


def switch_on(context: Context, check: Check, scope: Scope | None) -> list[str]:
    _require_scope(check, scope)
    switched = switching.switch_on(context, check)
    lines = describe.outcome(switched)
    if switched.wrote:
        lines.append(f"Commit {describe.shown(context.project, switched.wrote)} to share it.")
    return lines


def leave_out(context: Context, check: Check) -> str:
    """Neither a later bare keep nor `check on --all` takes it."""
    if check.on and not check.is_in_repository:
        switching.discard_draft(check)
    if check.on:
        return f"{check.id} stays as it is."
    announce.decided(context.project, check)
    return f"The check is left out; `reflectd check on {check.id}` shows it again."


class Outcome:
    """What one `/reflectd:keep` has done, and what it could not do."""

    def __init__(self, context: Context, *, with_checks: bool) -> None:
        self.lines: list[str] = []
        self._context = context
        self._with_checks = with_checks
        self._refusals: list[str] = []
        self._unseen: list[Check] = []

    def of_a_proposal(self, kept: Kept) -> None:
        self.lines += kept.lines
        for check, was_seen in kept.drafts:
            self._decide(check, kept.done.rule.scope, was_seen=was_seen)

    def of_a_draft(self, check: Check, scope: Scope | None) -> None:
        project = self._context.project
        was_seen = shown.has_seen(project, self._context.caller.session, check)
        self._decide(check, scope, was_seen=was_seen or shown.is_users_own(project, check))

    def left_off(self) -> list[str]:
        """Shows the drafts that were not seen, so that the next keep can take them."""
        if not self._unseen:
            return self._refusals
        offers = show.together(self._context.project, [], self._unseen)
        show.mark_shown(self._context, offers)
        heading = "Not switched on, for you had not seen this version with its backtest:"
        return [*self._refusals, heading, *offer_lines.lines(self._context, offers)]

    def _decide(self, check: Check, scope: Scope | None, *, was_seen: bool) -> None:
        context = self._context
        if not self._with_checks:
            self.lines.append(leave_out(context, check))
            show.take_back(context, check)
        elif not trials.is_finished(context.project, check):
            self._refusals.append(_untried(context, check))
        elif not was_seen:
            self._unseen.append(check)
        else:
            try:
                self.lines += switch_on(context, check, scope)
            except (ReflectdError, OSError) as error:
                self._refusals.append(f"{check.id} was not switched on: {failures.explain(error)}")


def _untried(context: Context, check: Check) -> str:
    """A backtest in the background may have been killed, so this promises nothing of it."""
    show.take_back(context, check)
    cause = "it has no backtest"
    if trials.of(context.project, check):
        show.when_tried(context, check)
        cause = "its backtest has not finished"
    return f"{check.id} is off, for {cause}; `reflectd check on {check.id}` runs that and asks."


def _require_scope(check: Check, scope: Scope | None) -> None:
    if scope not in (None, check.scope):
        move = f"reflectd rule move {check.rule} --scope {scope}"
        raise ReflectdError(f"a check has its rule's scope, so first run `{move}`")
