"""Only what a check looks at in a transcript: the calls, their results and the bounds of turns.

A backtest reads every row there is, and the full parser would take most of its time.
"""

import re
from collections.abc import Container, Iterable

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.claude import rows, tools
from reflectd.hosts.host import Extra

_MOST_IGNORED = 1000
_READS = ("Read", *tools.SEARCHES)  # a subagent's show whether it was in an excluded folder
_NOTIFICATION = re.compile(
    r"<task-notification>.*?<tool-use-id>([\w-]+)<.*?<status>(completed|failed|killed)<", re.DOTALL
)
_HOLDS = ("hook_additional_context", "hook_blocking_error")


class CallParser:
    def __init__(self, extras: Container[Extra] = ()) -> None:
        self._has_answers = "answers" in extras
        self._has_turns = "turns" in extras
        self._has_tools = "tools" in extras
        self._ignored: set[str] = set()
        """The calls whose results are passed over."""

    def identity(self, row: Row) -> object:
        """The client writes some rows again. A second result or answer does no harm."""
        kind = row.get("type")
        if kind == "assistant":
            is_once = _has(row, "tool_use")
        else:
            is_once = kind == "user" and self._has_turns and not _has(row, "tool_result")
        return (row["uuid"], row.get("timestamp")) if is_once and row.get("uuid") else None

    def parse(self, row: Row) -> list[Entry]:
        match row.get("type"):
            case "assistant":
                found = self._of_assistant(row)
            case "user":
                found = self._of_user(row)
            case "system" if row.get("subtype") == "compact_boundary":
                found = [Entry("compaction", rows.time_of(row))]
            case "attachment" if _is_a_hold(row["attachment"]):
                found = [Entry("held", rows.time_of(row))]
            case "queue-operation" if row.get("operation") == "enqueue":
                found = _of_notification(tools.text_of(row.get("content")))
            case _:
                return []
        if row.get("isSidechain"):
            name = tools.text_of(row.get("agentId")) or "subagent"
            return [entry._replace(subagent=name) for entry in found if entry.call_id]
        return found

    def _of_assistant(self, row: Row) -> list[Entry]:
        found: list[Entry] = []
        for block in tools.blocks_of(row["message"]["content"]):
            if block.get("type") == "tool_use":
                found += self._call(row, block)
            elif block.get("type") == "text" and self._has_answers:
                found.append(Entry("answer", None, tools.text_of(block["text"])))
        return found

    def _of_user(self, row: Row) -> list[Entry]:
        found: list[Entry] = []
        has_results = False
        for block in tools.blocks_of(row["message"]["content"]):
            if block.get("type") == "tool_result":
                has_results = True
                found += self._result(row, block)
        if has_results or not self._has_turns:
            return found
        if str(row.get("entrypoint")).startswith("sdk"):
            return [entry._replace(scripted=True) for entry in rows.of_user(row)]
        return list(rows.of_user(row))

    def _call(self, row: Row, block: Row) -> Iterable[Entry]:
        name = block["name"]
        is_wanted = tools.ACTIONS.get(name) in ("shell", "edit")
        if not (is_wanted or (row.get("isSidechain") and name in _READS)):
            if len(self._ignored) < _MOST_IGNORED:
                self._ignored.add(block["id"])
            if not self._has_tools:
                return ()
        at = rows.time_of(row)
        branch = tools.text_of(row.get("gitBranch"))
        return [tools.call(name, block["input"], block.get("id"), row.get("cwd"), at, branch)]

    def _result(self, row: Row, block: Row) -> Iterable[Entry]:
        call_id = block["tool_use_id"]
        if call_id in self._ignored:
            self._ignored.remove(call_id)
            return ()
        at = rows.time_of(row)
        if row.get("toolCallEnded") == "stopped_during_run":  # it is worded as a refusal
            return [Entry("result", at, call_id=call_id, failed=True)]
        if not tools.has_passed(row, block):
            return tools.result(row, block, Entry("result", at))
        details = tools.details_of(row)
        seen = details.get("bashEditDiff")
        edits = tuple(tools.changes_seen(seen)) if seen else ()
        before = tools.held_before(details, block)
        result = Entry("result", at, edits=edits, before=before, call_id=call_id)
        if "backgroundTaskId" in details:
            return [result, Entry("running", at, call_id=call_id)]
        return [result]


def _of_notification(text: str) -> list[Entry]:
    found = _NOTIFICATION.match(text)
    return [Entry("ended", call_id=found[1], failed=found[2] != "completed")] if found else []


def _has(row: Row, kind: str) -> bool:
    content = row["message"]["content"]
    return isinstance(content, list) and kind in [block.get("type") for block in content]


def _is_a_hold(attachment: Row) -> bool:
    return attachment["type"] in _HOLDS and attachment.get("hookEvent") == "Stop"
