"""Planting a seed, with the turns that led to it."""

from reflectd.actions.context import Context
from reflectd.rules import gate
from reflectd.seeds import inbox, snapshot
from reflectd.seeds.record import Seed


def plant(context: Context, seed: Seed, source: str = "") -> tuple[Seed, bool]:
    """For a seed that the user or their agent chose to keep."""
    if seed.kind == "proposal":
        seed.title = gate.admit(seed.title)
    session = context.caller.session
    source = source or ("agent" if session else "hand")
    seed.origin, turns = snapshot.take(source, session, context.transcript)
    return inbox.plant(context.project, seed, turns, renew=True)
