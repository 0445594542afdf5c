"""Only the shell calls and edits of a transcript, and their results.

A backtest reads every row there is, and the full parser would take most of its time.
"""

from collections.abc import Iterable

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.claude import rows, tools

_MOST_IGNORED = 1000
_READS = ("Read", *tools.SEARCHES)  # a subagent's show whether it was in an excluded folder


class CallParser:
    def __init__(self) -> None:
        self._ignored: set[str] = set()
        """The calls that are passed over, until their results have been too."""

    def identity(self, row: Row) -> object:
        """The client writes some rows again. A result that comes twice does no harm."""
        if row.get("type") != "assistant" or not row.get("uuid"):
            return None
        is_call = any(block.get("type") == "tool_use" for block in row["message"]["content"])
        return (row["uuid"], row.get("timestamp")) if is_call else None

    def parse(self, row: Row) -> list[Entry]:
        if row.get("type") not in ("assistant", "user"):
            return []
        content = row["message"]["content"]
        if not isinstance(content, list):
            return []
        found: list[Entry] = []
        for block in content:
            if block.get("type") == "tool_use":
                found += self._call(row, block)
            elif block.get("type") == "tool_result":
                found += self._result(row, block)
        if found and row.get("isSidechain"):
            name = tools.text_of(row.get("agentId")) or "subagent"
            return [entry._replace(subagent=name) for entry in found]
        return found

    def _call(self, row: Row, block: Row) -> list[Entry]:
        is_wanted = tools.ACTIONS.get(block["name"]) in ("shell", "edit")
        if is_wanted or (row.get("isSidechain") and block["name"] in _READS):
            call = tools.call(block["name"], block["input"], block.get("id"), row.get("cwd"))
            return [call._replace(at=rows.time_of(row))]
        if len(self._ignored) < _MOST_IGNORED:
            self._ignored.add(block["id"])
        return []

    def _result(self, row: Row, block: Row) -> Iterable[Entry]:
        if block["tool_use_id"] in self._ignored:
            self._ignored.remove(block["tool_use_id"])
            return ()
        return tools.result(row, block, Entry("result", rows.time_of(row)))
