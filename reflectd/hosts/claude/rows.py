"""What the rows of a transcript mean, in any version of the client since 2.0."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.claude import tools
from reflectd.hosts.claude.tools import blocks_of, text_of

_CONTEXT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OPENS_WITH_TAG = re.compile(r"\s*<[a-z]+[-_][\w-]+[ >]")
_INSERTED = re.compile(r"<(ide_\w{1,40}|teammate-message|system-reminder)[ >]")
_PLAN = "Implement the following plan"
_PLAN_FEEDBACK = "User feedback on this plan:"
_MOST_ROWS = 40_000


class Parser:
    """A subagent's rows mean nothing here. `CallParser` reads those."""

    def __init__(self) -> None:
        self._queue: list[str] = []
        self._unqueued = ""
        self._marks_humans = False
        self._turns = 0
        self._turn_of: dict[str | None, int] = {}

    def identity(self, row: Row) -> object:
        """The client writes some rows again, as when it resumes."""
        return (row["uuid"], row.get("timestamp")) if row.get("uuid") else None

    def parse(self, row: Row) -> list[Entry]:
        return [] if row.get("isSidechain") else self._with_rewind(row, self._entries(row))

    def _entries(self, row: Row) -> list[Entry]:
        match row.get("type"):
            case "user":
                self._marks_humans |= "origin" in row
                return list(of_user(row))
            case "assistant":
                return list(_assistant(row))
            case "call-started":  # written once any permission dialog has been answered
                return [Entry("aside", time_of(row))]
            case "system" if row.get("subtype") == "compact_boundary":
                return [Entry("compaction", time_of(row))]
            case "queue-operation" if not self._marks_humans:
                self._unqueued = text = self._follow_queue(row)
                return [Entry("prompt", time_of(row), text, mid_turn=True)] if text else []
            case "attachment" if _is_typed_mid_turn(row["attachment"]):
                text = _own_words(text_of(row["attachment"]["prompt"]))
                told = self._unqueued
                self._unqueued = ""
                if not told or text != told:
                    return [Entry("prompt", time_of(row), text, mid_turn=True)]
        return []

    def _follow_queue(self, row: Row) -> str:
        """In older clients, a message typed mid-turn is removed from the queue as it is sent."""
        operation = row["operation"]
        content = text_of(row.get("content"))
        if operation == "enqueue":
            self._queue.append(content)
        elif operation == "popAll":  # back to the input box, unsent
            self._queue.clear()
        elif self._queue:
            taken = self._queue.pop(self._queue.index(content) if content in self._queue else 0)
            if operation == "remove" and _is_typed(taken):
                return _own_words(taken)
        return ""

    def _with_rewind(self, row: Row, found: list[Entry]) -> list[Entry]:
        """`/rewind` leaves the undone rows in place, and the next prompt's parent is before them.

        A compaction restarts the chain of parents, so only a prompt's own branching is trusted.
        """
        parent = row.get("parentUuid", "")
        turn = self._turn_of.get(parent, self._turns) if parent or found else self._turns
        if found and found[0].kind == "prompt" and not found[0].mid_turn:
            if turn < self._turns:
                found.insert(0, Entry("rewind", found[0].at, undone=self._turns - turn))
            if parent != "":
                self._turn_of[parent] = turn
            turn += 1
            self._turns = turn
        elif found and found[0].kind != "aside":
            turn = self._turns
        if len(self._turn_of) > _MOST_ROWS:
            self._turn_of.clear()
        if row.get("uuid"):
            self._turn_of[row["uuid"]] = turn
        return found


def _is_typed_mid_turn(attachment: Row) -> bool:
    is_queued = attachment["type"] == "queued_command"
    if not is_queued or attachment.get("commandMode", "prompt") != "prompt":
        return False
    if origin := attachment.get("origin"):
        return bool(origin["kind"] == "human")
    return not _is_task_record(text_of(attachment["prompt"]))


def of_user(row: Row) -> Iterator[Entry]:
    blocks = blocks_of(row["message"]["content"])
    turn = text_of(row.get("promptId"))
    cwd = text_of(row.get("cwd"))
    base = Entry("aside", time_of(row), turn=turn, cwd=cwd)
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        for block in results:
            yield from tools.result(row, block, base)
        return
    if row.get("isMeta") or row.get("isCompactSummary"):
        return
    text = text_of(blocks)
    command = re.search(r"<command-name>/?(.{1,200}?)</command-name>", text)
    skill = command[1] if command and _OPENS_WITH_TAG.match(text) else ""
    origin = (row.get("origin") or {}).get("kind")
    if origin != "human" and text.startswith("[Request interrupted"):
        yield base._replace(kind="interrupt")
    elif origin == "human" or row.get("promptSource") == "sdk":
        if skill:
            arguments = text.partition("<command-args>")[2].partition("</command-args>")[0]
            text = f"/{skill} {arguments}".strip()
        yield base._replace(kind="prompt", text=_own_words(text), skill=skill)
    elif origin or row.get("rowSource"):
        yield base
    elif typed := [block for block in blocks if _is_typed(text_of([block]))]:
        yield base._replace(kind="prompt", text=_own_words(text_of(typed)))
    else:
        yield base._replace(skill=skill)


def _is_typed(text: str) -> bool:
    """For clients that do not mark it. An image has no text, and counts."""
    rest = _without_insertions(text)
    return not _OPENS_WITH_TAG.match(rest if rest.strip() else text) and not _is_task_record(text)


def _is_task_record(text: str) -> bool:
    """A background task's record goes through the same queue as what the user types."""
    if not text.startswith("{"):
        return False
    try:
        return "task_id" in json.loads(text)
    except (ValueError, RecursionError):
        return False


def _own_words(text: str) -> str:
    text = _without_insertions(text).strip()
    return text.partition(_PLAN_FEEDBACK)[2].strip() if text.startswith(_PLAN) else text


def _without_insertions(text: str) -> str:
    """An editor or a teammate writes into the user's row, too."""
    kept = []
    position = 0
    while opening := _INSERTED.search(text, position):
        if (end := text.find(f"</{opening[1]}>", opening.end())) < 0:
            break
        kept.append(text[position : opening.start()])
        position = end + len(opening[1]) + 3
    return "".join(kept) + text[position:]


def _assistant(row: Row) -> Iterator[Entry]:
    at = time_of(row)
    message = row["message"]
    usage = message.get("usage") or {}
    tokens = sum(int(usage.get(key) or 0) for key in _CONTEXT_TOKENS)
    blocks = blocks_of(message["content"])
    calls = [block for block in blocks if block.get("type") == "tool_use"]
    if (text := text_of(blocks)) or not calls:
        yield Entry("answer", at, text, context_tokens=tokens)
    for block in calls:
        call = tools.call(block["name"], block.get("input") or {}, block.get("id"), row.get("cwd"))
        yield call._replace(at=at, context_tokens=tokens)


def time_of(row: Row) -> datetime | None:
    stamp: Any = row.get("timestamp")
    return datetime.fromisoformat(stamp).astimezone(UTC) if stamp else None
