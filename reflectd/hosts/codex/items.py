"""What a finished item of a transcript means. A call is recorded once, with its result."""

import json
import re
import shlex
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote

from reflectd.conversation.entries import Action, Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import patches

_OTHER_CALLS: dict[str, Action] = {
    "CollabAgentToolCall": "delegate",
    "DynamicToolCall": "other",
    "ImageView": "read",
    "McpToolCall": "other",
    "Plan": "offer-plan",
    "WebSearch": "other",
}
_TYPED_SKILL = re.compile(r"(?<!\S)\$(reflectd:\w+)")
# No tool loads a skill. The agent reads its file.
_READ_SKILL = re.compile(r"/reflectd/(\w+)/SKILL\.md")
_REPLY = re.compile(r"<send_user_message_question_reply>(.*)</\w+>", re.DOTALL)
_AFTER_EDITORS_CONTEXT = "## My request for Codex:"


def entries(event: Row, base: Entry, cwd: str) -> Iterator[Entry]:
    item = event["item"]
    match item["type"]:
        case "UserMessage":
            yield _said(text_of(item["content"]), base)
        case "AgentMessage":
            yield base._replace(kind="answer", text=text_of(item["content"]))
        case "HookPrompt":
            yield base._replace(kind="held")
        case "CommandExecution" if item.get("source") == "user_shell":
            yield base
        case "CommandExecution":
            yield from _with_result(_command(item), event, base)
        case "FileChange":
            edits = patches.recorded(item["changes"])
            yield from _with_result(patches.entry(edits, cwd, text_of(item["id"])), event, base)
        case name if name in _OTHER_CALLS:
            tool = str(item.get("tool") or name)
            if name == "McpToolCall":
                tool = f"mcp__{item.get('server')}__{tool}"  # as its hook names it
            action = _OTHER_CALLS[name]
            call = Entry("call", action=action, tool=tool, call_id=text_of(item["id"]), cwd=cwd)
            yield from _with_result(call, event, base)


def _said(text: str, base: Entry) -> Entry:
    if reply := _REPLY.fullmatch(text.strip()):  # it repeats the agent's question, too
        answers = (each["answer"] for each in json.loads(reply[1]))
        return base._replace(kind="choice", text="\n".join(answers))
    text = text.rpartition(_AFTER_EDITORS_CONTEXT)[2].strip()
    skill = _TYPED_SKILL.search(text)
    return base._replace(kind="prompt", text=text, skill=skill[1] if skill else "")


def _command(item: Row) -> Entry:
    words = item["command"]
    cwd = unquote(item["cwd"].removeprefix("file://"))
    return shell_call(as_typed(words), cwd, text_of(item["id"]))


def as_typed(words: list[str]) -> str:
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def shell_call(text: str, cwd: str, call_id: str) -> Entry:
    skill = _READ_SKILL.search(text)
    return patches.call(text, cwd, call_id)._replace(skill=f"reflectd:{skill[1]}" if skill else "")


def _with_result(call: Entry, event: Row, base: Entry) -> Iterator[Entry]:
    item = event["item"]
    started = event.get("started_at_ms")
    at = datetime.fromtimestamp(started / 1000, UTC) if started else base.at
    yield call._replace(at=at, turn=base.turn, context_tokens=base.context_tokens)
    status = item.get("status")
    failed = status in ("failed", "declined")
    output = text_of(item.get("aggregated_output") or item.get("stderr")) if failed else ""
    yield base._replace(
        kind="result",
        call_id=call.call_id,
        failed=failed,
        blocked=status == "declined",
        text=output[:2000],
    )


def text_of(content: object) -> str:
    if isinstance(content, list):
        content = "\n".join(block["text"] for block in content if "text" in block)
    if not isinstance(content, str):
        return ""
    return content if content.isascii() else content.encode(errors="replace").decode()
