"""Taking back a proposal that has turned out to be a repeat, or has a better successor."""

from typing import NamedTuple

from reflectd.corrections import its_checks, seen, storage
from reflectd.corrections.own_words import Said
from reflectd.corrections.record import Proposal
from reflectd.rules import sameness
from reflectd.sessions.context import Context

_SAME_SUBJECT = 0.25


class Repeat(NamedTuple):
    """What the agent now reports."""

    text: str
    said: Said
    repeated: str
    """The sentence of what it repeats."""
    is_by_id: bool
    """The agent has an id only from the reply to a proposal, so it is settling that one."""


def just_made(context: Context, proposals: list[Proposal], repeat: Repeat) -> Proposal | None:
    """This session's own proposal for the same correction, which the agent may have reworded."""
    own = [one for one in proposals if one.state == "waiting" and _is_own(context, one)]
    if same := next((one for one in own if one.says(sameness.identity(repeat.text))), None):
        return same

    def likeness(proposal: Proposal) -> float:
        return max(sameness.likeness(proposal.title, t) for t in (repeat.text, repeat.repeated))

    # One sentence of the user's can hold two corrections, so the quote counts as it was given.
    corrected = seen.in_session(context.project, context.caller.session).corrected
    quoted = [one for one in own if corrected.get(one.id) == repeat.said.correction]
    likeliest = max(quoted, key=likeness, default=None)
    if likeliest and (repeat.is_by_id or likeness(likeliest) >= _SAME_SUBJECT):
        return likeliest
    return None


def give_way(context: Context, proposal: Proposal, successor: str) -> None:
    """One that the user has not seen leaves no trace in their inbox."""
    project = context.project
    unseen = seen.in_session(project, context.caller.session).unseen
    shelf = storage.proposals_of(project)
    with shelf.changing() as changed:
        stored = shelf.find(proposal.id)
        if stored is None or stored.state != "waiting":
            return
        its_checks.set_aside(project, stored)
        if stored.id in unseen and _is_own(context, stored):
            stored.settle("withdrawn", successor)
            changed[stored.id] = stored.remains()
        else:
            stored.settle("replaced", successor, f"Replaced by {successor}")
            changed[stored.id] = stored
    seen.hand_over(project, context.caller.session, proposal.id, successor)


def _is_own(context: Context, proposal: Proposal) -> bool:
    return proposal.origin.session == context.caller.session and not proposal.renewed
