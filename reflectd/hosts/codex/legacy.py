"""Transcripts in the form that Codex calls legacy: events in place of items, and no ordinals.

Releases up to 0.144 write it, and later ones keep to it when they resume such a session.
"""

import re

from reflectd.conversation.reader import Row

_MIGRATED_ID = re.compile(r"item-\d+")


def item(event: Row) -> Row:
    """The item that a later release writes for this event."""
    match event["type"]:
        case "user_message":
            return {"type": "UserMessage", "content": event["message"]}
        case "agent_message":
            return {"type": "AgentMessage", "content": event["message"]}
        case _:
            return event | {"type": "FileChange", "id": event["call_id"]}


def is_migrated(prompt: Row) -> bool:
    """`codex migrate-rollouts` makes items of a turn's events, and none of its commands."""
    return bool(_MIGRATED_ID.fullmatch(str(prompt.get("id"))))


def is_copied(turn: str, opening: Row) -> bool:
    """A fork opens with its original's turns, under new times. Their ids still sort by age."""
    thread = str(opening.get("id"))
    return bool(opening.get("forked_from_id")) and len(turn) == len(thread) and turn < thread
