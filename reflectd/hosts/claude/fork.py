"""A copy of a conversation, continued so that the original's prompt cache still serves.

The client repeats the original's system prompt and tools by itself, but not its model or effort.
"""

from datetime import datetime, timedelta
from pathlib import Path

from reflectd.conversation import reader
from reflectd.hosts.agents import Order
from reflectd.store import records

_LONGEST_CACHE = timedelta(hours=1)
_EFFORTS = ("low", "medium", "high", "xhigh", "max")


def copy(order: Order, original: Path) -> tuple[str, list[str]]:
    """The model to ask, and the arguments that continue the copy."""
    path = order.scratch / "fork.jsonl"
    reader.copy_until(original, order.fork_offset, path)
    model = order.model
    arguments = ["--resume", str(path), "--fork-session"]
    tail = reader.rows(path, max(0, path.stat().st_size - 4 * 2**20))
    asked = [row for row, _ in tail if row and row.get("requestedModel")]
    # An alias may stand for a newer model than the session's. Another family is the user's choice.
    if asked and model in str(asked[-1]["requestedModel"]) and _is_recent(asked[-1]):
        model = str(asked[-1]["requestedModel"])
        if asked[-1].get("effort") in _EFFORTS:
            arguments += ["--effort", asked[-1]["effort"]]
    return model, arguments


def _is_recent(row: reader.Row) -> bool:
    try:
        return records.now() - datetime.fromisoformat(row["timestamp"]) < _LONGEST_CACHE
    except (LookupError, TypeError, ValueError):
        return False
