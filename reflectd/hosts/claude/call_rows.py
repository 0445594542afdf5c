"""Only what a check looks at in a transcript: the calls, their results and the bounds of turns.

A backtest reads every row there is, and the full parser would take most of its time.
"""

from collections.abc import Iterable

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.claude import rows, tools

_MOST_IGNORED = 1000
_READS = ("Read", *tools.SEARCHES)  # a subagent's show whether it was in an excluded folder
_HOLDS = ("hook_additional_context", "hook_blocking_error")


class CallParser:
    def __init__(self) -> None:
        self._ignored: set[str] = set()
        """The calls whose results are passed over."""

    def identity(self, row: Row) -> object:
        """The client writes some rows again. A result that comes twice does no harm."""
        kind = row.get("type")
        if kind not in ("assistant", "user") or not row.get("uuid"):
            return None
        is_once = _has(row, "tool_use") if kind == "assistant" else not _has(row, "tool_result")
        return (row["uuid"], row.get("timestamp")) if is_once else None

    def parse(self, row: Row) -> list[Entry]:
        found = self._entries(row)
        if found and row.get("isSidechain"):
            name = tools.text_of(row.get("agentId")) or "subagent"
            return [entry._replace(subagent=name) for entry in found if entry.call_id]
        return found

    def _entries(self, row: Row) -> list[Entry]:
        match row.get("type"):
            case "assistant":
                return self._of_assistant(row)
            case "user" if _has(row, "tool_result"):
                blocks = (b for b in row["message"]["content"] if b.get("type") == "tool_result")
                return [entry for block in blocks for entry in self._result(row, block)]
            case "user":
                is_scripted = str(row.get("entrypoint")).startswith("sdk")
                return [entry._replace(scripted=is_scripted) for entry in rows.of_user(row)]
            case "system" if row.get("subtype") == "compact_boundary":
                return [Entry("compaction", rows.time_of(row))]
            case "attachment" if _is_a_hold(row["attachment"]):
                return [Entry("held", rows.time_of(row))]
        return []

    def _of_assistant(self, row: Row) -> list[Entry]:
        found = []
        for block in tools.blocks_of(row["message"]["content"]):
            if block.get("type") == "tool_use":
                found.append(self._call(row, block))
            elif block.get("type") == "text":
                found.append(Entry("answer", text=tools.text_of(block["text"])))
        return found

    def _call(self, row: Row, block: Row) -> Entry:
        name = block["name"]
        at = rows.time_of(row)
        branch = tools.text_of(row.get("gitBranch"))
        action = tools.ACTIONS.get(name, "other")
        if action in ("shell", "edit") or (row.get("isSidechain") and name in _READS):
            call = tools.call(name, block["input"], block.get("id"), row.get("cwd"))
            return call._replace(at=at, branch=branch)
        if len(self._ignored) < _MOST_IGNORED:
            self._ignored.add(block["id"])
        cwd = tools.text_of(row.get("cwd"))
        return Entry("call", at, "", action, str(name), call_id=block["id"], cwd=cwd, branch=branch)

    def _result(self, row: Row, block: Row) -> Iterable[Entry]:
        if block["tool_use_id"] in self._ignored:
            self._ignored.remove(block["tool_use_id"])
            return ()
        base = Entry("result", rows.time_of(row), edits=tuple(tools.changes_seen(row)))
        return tools.result(row, block, base)


def _has(row: Row, kind: str) -> bool:
    content = row["message"]["content"]
    return isinstance(content, list) and any(block.get("type") == kind for block in content)


def _is_a_hold(attachment: Row) -> bool:
    return attachment["type"] in _HOLDS and attachment.get("hookEvent") == "Stop"
