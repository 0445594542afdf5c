"""Brings the corrections in a host's own memory into the inbox, as proposals."""

from reflectd.extraction import offer_memories
from reflectd.sessions.context import Context
from reflectd.setup.importers.importer import Importer


def bring(context: Context, importer: Importer) -> None:
    for memory, proposal, refusal in offer_memories.offer(context):
        if proposal:
            key = f"memory {context.project.id} {proposal.id}"
            importer.once(key, f"proposal {proposal.id} “{proposal.title}”", lambda: None)
        elif refusal:
            importer.leave(memory.path, refusal)
        else:
            importer.already += 1
