"""The output of `codex exec --json`."""

import json
import shlex

from reflectd.conversation.reader import Row
from reflectd.hosts.agents import Ending, Step, Usage
from reflectd.hosts.codex.items import text_of


class Stream:
    """The answer is the last message before the row that ends the turn."""

    def __init__(self) -> None:
        self._answer = ""

    def read(self, line: bytes) -> Ending | list[Step]:
        try:
            return self._read(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return []

    def _read(self, row: Row) -> Ending | list[Step]:
        item = row.get("item") or {}
        match row["type"], item.get("type"):
            case "turn.completed", _:
                tokens = row["usage"]["input_tokens"], row["usage"]["output_tokens"]
                return Ending(self._answer, usage=Usage(None, *tokens) if any(tokens) else None)
            case "turn.failed", _:
                return _failure(text_of(row["error"]["message"]))
            case "error", _:  # the client goes on, and may yet succeed
                return [Step("Trouble:", text_of(row["message"]))]
            case "item.completed", "agent_message":
                self._answer = text_of(item["text"])
            case "item.completed", "file_change":
                return [Step("Edit", change["path"]) for change in item["changes"]]
            case "item.started", "command_execution":
                return [Step("Run", shlex.split(item["command"])[-1])]
        return []


def _failure(said: str) -> Ending:
    if "max_output_tokens" in said:
        return Ending(error=said, stop="length")
    remedy = "; run `codex login`" if "401 Unauthorized" in said else ""
    return Ending(error=said[:200] + remedy)
