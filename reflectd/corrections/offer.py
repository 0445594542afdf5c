"""Putting what a model found before the user. Nothing that they have settled comes back."""

from reflectd.corrections import storage
from reflectd.corrections.match import Known
from reflectd.corrections.record import Proposal


def offer(known: Known, found: Proposal) -> Proposal | None:
    """Returns it if it waits now, whether since this call or an earlier one."""
    match = known.match(found.title, found.origin.session, found.said)
    if match.verdict == "waiting":
        return match.proposal
    if match.verdict != "new":
        return None
    stored, _ = storage.put(known.rules.project, found)
    known.proposals.insert(0, stored)
    return stored
