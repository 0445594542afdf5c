"""Brings the corrections in a host's own memory into the inbox, as proposals."""

from reflectd.actions import offer_memories
from reflectd.actions.context import Context
from reflectd.setup.importers.progress import Move


def bring(context: Context, move: Move) -> None:
    for memory, proposal, refusal in offer_memories.offer(context):
        if proposal:
            key = f"memory {context.project.id} {proposal.id}"
            move.once(key, f"proposal {proposal.id} “{proposal.title}”", lambda: None)
        elif refusal:
            move.leave(memory.path, refusal)
        else:
            move.already += 1
