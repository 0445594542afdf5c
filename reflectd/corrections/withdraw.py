"""Taking back a proposal that has turned out to be a repeat, or has a better successor."""

from reflectd.corrections import its_checks, seen, storage
from reflectd.corrections.record import Proposal
from reflectd.rules import sameness
from reflectd.sessions.context import Context

_SAME_SUBJECT = 0.25


def just_made(
    context: Context, proposals: list[Proposal], text: str, said: str, repeated: str
) -> Proposal | None:
    """This session's own proposal for the correction that its agent now words as `text`."""
    own = [one for one in proposals if one.state == "waiting" and _is_own(context, one)]
    if same := next((one for one in own if one.says(sameness.identity(text))), None):
        return same

    def likeness(proposal: Proposal) -> float:
        return max(sameness.likeness(proposal.title, other) for other in (text, repeated))

    # The agent may have reworded it. But one sentence of the user's can hold two corrections.
    likeliest = max((one for one in own if one.said == said), key=likeness, default=None)
    return likeliest if likeliest and likeness(likeliest) >= _SAME_SUBJECT else None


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
