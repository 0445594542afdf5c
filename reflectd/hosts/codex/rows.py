"""What the rows of a transcript mean. Most things stand twice, and are read where they finish."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import items, legacy, legacy_commands, raw_calls

_NEVER = 2**63


class Parser:
    """With `subagents` off, a subagent's transcript means nothing."""

    def __init__(self, undone_from: Callable[[Row], int | None], *, subagents: bool) -> None:
        self._find_undone = undone_from
        self._subagents = subagents
        self._subagent = ""
        self._own_from = 0
        self._undone_from: int | None = None
        self._cwd = ""
        self._tokens = 0
        self._prompted_turn = ""
        self._opening: Row = {}
        self._turn = ""
        self._is_copied_turn = False
        self._is_scripted = False
        self._branch = ""
        """The one on which the session began, until its first call. Codex records no other."""
        self._is_legacy_turn = False
        self._legacy_commands = legacy_commands.Commands()
        self._sent: dict[str, tuple[Row, Entry]] = {}
        self._ran: set[str] = set()

    def identity(self, row: Row) -> object:
        return None

    def parse(self, row: Row) -> list[Entry]:
        ordinal = row.get("ordinal", _NEVER)
        if ordinal < self._own_from:  # a subagent's file opens with a copy of its parent's
            return []
        found = list(self._entries(row, row["payload"]))
        if self._is_copied_turn:
            found = [Entry("aside", entry.at) for entry in found]
        found = [self._for_the_reader(entry) for entry in found]
        if self._subagent:
            calls = [entry for entry in found if entry.call_id and self._subagents]
            return [entry._replace(subagent=self._subagent) for entry in calls]
        if self._undone_from is not None and ordinal >= self._undone_from:
            # The turns took their time and ran, but the user has taken their words back.
            return [entry._replace(text="") if entry.words else entry for entry in found]
        return found

    def _for_the_reader(self, entry: Entry) -> Entry:
        if entry.kind == "held" and not self._subagents:
            return entry._replace(kind="aside")
        if entry.kind == "call" and self._branch:
            entry = entry._replace(branch=self._branch)
            self._branch = ""
        return entry

    def _entries(self, row: Row, payload: Row) -> Iterable[Entry]:
        match row["type"], payload.get("type"):
            case "event_msg", _:
                return self._of_event(row, payload)
            case "response_item", "custom_tool_call" | "function_call":
                self._sent[payload["call_id"]] = payload, self._base(row)._replace(cwd=self._cwd)
                self._ran.clear()
            case "response_item", "custom_tool_call_output" | "function_call_output":
                return self._of_output(row, payload)
            case "retained_context", "verified_answer":
                answers = "\n".join(each["answer"] for each in payload["questions"])
                said = answers.replace("user_note: ", "")
                return [self._base(row)._replace(kind="choice", text=said)]
            case "compacted", _:
                return [self._base(row)._replace(kind="compaction")]
            case "token_usage_record", _:
                self._tokens = int(payload["usage"]["input_tokens"])
            case "turn_context", _:
                self._cwd = items.text_of(payload["cwd"])
                self._sent.clear()
            case "session_meta", _ if not self._opening:  # a second is a copy of the original's
                self._open(payload)
        return ()

    def _of_event(self, row: Row, event: Row) -> Iterable[Entry]:
        match event.get("type"):
            case "item_completed":
                if event["item"]["type"] == "UserMessage":
                    self._is_legacy_turn = legacy.is_migrated(event["item"])
                return self._of_item(event, self._base(row))
            case "user_message" | "agent_message" | "patch_apply_end":
                self._is_legacy_turn = True
                base = self._base(row)._replace(turn=self._turn)
                return self._of_item({"item": legacy.item(event)}, base)
            case "task_started":
                self._turn = items.text_of(event["turn_id"])
                attribution = event.get("turn_attribution") or {}
                if trigger := attribution.get("turn_trigger"):
                    self._is_scripted = trigger == "exec"
                self._is_copied_turn = legacy.is_copied(self._turn, self._opening)
            case "thread_rolled_back":
                return [self._base(row)._replace(kind="rewind", undone=int(event["num_turns"]))]
            case "token_count" if self._is_legacy_turn:
                self._tokens = int(event["info"]["last_token_usage"]["input_tokens"])
            case "turn_aborted" if event["reason"] == "interrupted":
                return [self._base(row)._replace(kind="interrupt")]
        return ()

    def _of_item(self, event: Row, base: Entry) -> Iterable[Entry]:
        return map(self._noted, items.entries(event, base, self._cwd))

    def _of_output(self, row: Row, told: Row) -> Iterable[Entry]:
        base = self._base(row)
        sent, began = self._sent.pop(told["call_id"], ({}, base))
        if self._is_legacy_turn or "ordinal" not in row:
            ran = self._legacy_commands.entries(sent, told, began, base)
            if ran:
                return ran
        stopped = list(raw_calls.entries(sent, told, self._ran, base, self._cwd))
        if stopped or not self._subagents:
            return stopped
        return raw_calls.still_running(sent, told, self._ran, base)

    def _open(self, opening: Row) -> None:
        self._opening = opening
        self._cwd = items.text_of(opening["cwd"])
        self._is_scripted = opening.get("originator") == "codex_exec"
        self._branch = items.text_of((opening.get("git") or {}).get("branch"))
        if isinstance(opening.get("source"), dict):
            self._subagent = items.text_of(opening["id"])
            self._own_from = int(opening.get("subagent_history_start_ordinal") or 0)
        else:
            self._undone_from = self._find_undone(opening)

    def _base(self, row: Row) -> Entry:
        at = datetime.fromisoformat(row["timestamp"]).astimezone(UTC)
        turn = items.text_of(row["payload"].get("turn_id"))
        return Entry("aside", at, turn=turn, context_tokens=self._tokens)

    def _noted(self, entry: Entry) -> Entry:
        if entry.action == "shell":
            self._ran.add(entry.text)
        if entry.kind != "prompt":
            return entry
        is_second = entry.turn != "" and entry.turn == self._prompted_turn
        self._prompted_turn = entry.turn
        return entry._replace(mid_turn=is_second, scripted=self._is_scripted)
