"""What one row of a transcript means, in any version of the client since 2.0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal

Kind = Literal["prompt", "answer", "call", "result", "rejection", "interrupt", "aside"]

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
ASKING_TOOLS = ("AskUserQuestion", "ExitPlanMode", "EnterPlanMode")
DELEGATING_TOOLS = ("Task", "Agent", "TaskOutput")
_REFLECT = ("reflectd:reflect", "reflect")
_CONTEXT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OPENS_WITH_TAG = re.compile(r"\s*<[a-z]+[-_][\w-]+>")


@dataclass(frozen=True, slots=True)
class Entry:
    """An `aside` ends a wait and is no prompt: `!cmd`, a notification, an answered dialog."""

    kind: Kind
    at: datetime | None = None
    text: str = ""
    """What was said, a Bash call's command, a failure's output, or a rejection's reason."""
    skill: str = ""
    tool: str = ""
    path: str = ""
    call_id: str = ""
    failed: bool = False
    mid_turn: bool = False
    context_tokens: int = 0
    prompt_id: str = ""

    @property
    def is_reflection(self) -> bool:
        return self.skill in _REFLECT

    @property
    def is_edit(self) -> bool:
        return self.tool in EDIT_TOOLS


def parse(row: dict[str, Any]) -> list[Entry]:
    """A row of an unknown type or an unexpected shape means nothing."""
    try:
        if row.get("isSidechain"):
            return []
        base = Entry("aside", _time(row.get("timestamp")), prompt_id=_text(row.get("promptId")))
        match row.get("type"):
            case "user":
                return list(_user(row, base))
            case "assistant":
                return list(_assistant(row["message"], base))
            case "call-started":  # written once any permission dialog has been answered
                return [base]
            case "attachment" if _is_typed_mid_turn(row["attachment"]):
                text = _text(row["attachment"]["prompt"])
                return [replace(base, kind="prompt", text=text, mid_turn=True)]
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError):
        pass
    return []


def _is_typed_mid_turn(attachment: dict[str, Any]) -> bool:
    return bool(
        attachment["type"] == "queued_command"
        and attachment.get("commandMode", "prompt") == "prompt"
        and (attachment.get("origin") or {"kind": "human"})["kind"] == "human"
    )


def _user(row: dict[str, Any], base: Entry) -> Iterator[Entry]:
    blocks = _blocks(row["message"]["content"])
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        yield from (_result(row, block, base) for block in results)
        return
    if row.get("isMeta") or row.get("isCompactSummary"):
        return
    text = _text(blocks)
    command = re.search(r"<command-name>/?(.{1,200}?)</command-name>", text)
    skill = command[1] if command and _OPENS_WITH_TAG.match(text) else ""
    origin = (row.get("origin") or {}).get("kind")
    if origin != "human" and text.startswith("[Request interrupted"):
        yield replace(base, kind="interrupt")
    elif origin == "human" or row.get("promptSource") == "sdk":
        if skill:
            arguments = text.partition("<command-args>")[2].partition("</command-args>")[0]
            text = f"/{skill} {arguments}".strip()
        yield replace(base, kind="prompt", text=text, skill=skill)
    elif origin or row.get("rowSource"):
        yield base
    elif typed := [block for block in blocks if not _OPENS_WITH_TAG.match(_text([block]))]:
        yield replace(base, kind="prompt", text=_text(typed))
    else:
        yield replace(base, skill=skill)


def _result(row: dict[str, Any], block: dict[str, Any], base: Entry) -> Entry:
    base = replace(base, call_id=_text(block.get("tool_use_id")))
    if not block.get("is_error") and not row.get("toolDenialKind"):
        # Whatever a file or a web page says, it is never taken for the user's word.
        return replace(base, kind="result")
    text = _text(block.get("content"))
    if row.get("toolDenialKind") == "user-rejected" or text.startswith("The user doesn't want to"):
        reason = _text(row.get("userFeedback")) or text.partition("the user said:")[2].strip()
        return replace(base, kind="rejection", text=reason)
    return replace(base, kind="result", failed=True, text=text[:2000])


def _assistant(message: dict[str, Any], base: Entry) -> Iterator[Entry]:
    usage = message.get("usage") or {}
    base = replace(base, context_tokens=sum(int(usage.get(key) or 0) for key in _CONTEXT_TOKENS))
    blocks = _blocks(message["content"])
    calls = [block for block in blocks if block.get("type") == "tool_use"]
    if (text := _text(blocks)) or not calls:
        yield replace(base, kind="answer", text=text)
    for call in calls:
        tool, given = _text(call["name"]), call.get("input") or {}
        yield replace(
            base,
            kind="call",
            tool=tool,
            call_id=_text(call.get("id")),
            text=_text(given.get("command") or given.get("pattern")),
            path=_text(given.get("file_path") or given.get("notebook_path")),
            skill=_text(given.get("skill")).lstrip("/") if tool == "Skill" else "",
        )


def _blocks(content: Any) -> list[dict[str, Any]]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "\n".join(block["text"] for block in content if block.get("type") == "text")
    # The client cuts long strings, sometimes through the middle of a surrogate pair.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _time(stamp: Any) -> datetime | None:
    return datetime.fromisoformat(stamp).astimezone(UTC) if stamp else None
