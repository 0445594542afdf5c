"""Hook payloads, and the replies that the client understands."""

import json
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from reflectd.records import Model

# Neither UserPromptSubmit nor a tool event is here: no hook may hold up a request or a tool.
HOOKED = (
    "SessionStart",
    "Stop",
    "PreCompact",
    "PostCompact",
    "SubagentStart",
    "SubagentStop",
    "SessionEnd",
)
ECHO = "ReflectdEcho"
"""An event that only `doctor` sends."""
_NOTHING = re.compile(
    r"(?i)\W*((none|nothing|n/a|no (new |notable )?learnings)"
    r"( new| notable| found| worth \w+| to \w+| (from|in|for) this \w+)*\W*)?"
)


class Event(Model):
    hook_event_name: str
    # It names a file. With \w, which means all of Unicode, the compiled pattern takes 13 MB.
    session_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=128)]
    cwd: str
    transcript_path: str | None = None
    prompt_id: str | None = None
    source: str = ""
    stop_hook_active: bool = False
    agent_id: str | None = None
    agent_type: str | None = None
    compact_summary: str = ""


def is_attended(env: Mapping[str, str]) -> bool:
    return env.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def client_pid(env: Mapping[str, str]) -> int | None:
    pid = env.get("CLAUDE_PID", "")
    return int(pid) if pid.isdecimal() else None


def reply(event: Event, *, to_model: str = "", to_user: str = "") -> str:
    if event.hook_event_name == "PreCompact":
        return to_model  # plain text joins the summariser's instructions; JSON is dumped on screen
    output: dict[str, object] = {"systemMessage": to_user} if to_user else {}
    if to_model:
        context = {"hookEventName": event.hook_event_name, "additionalContext": to_model}
        output["hookSpecificOutput"] = context
    return json.dumps(output) if output else ""


def learnings_in(summary: str) -> list[str]:
    """The bullets in the summariser's last <learnings> block."""
    # It may mention the tags while it thinks, or quote an earlier summary.
    before, closed, _ = summary.rpartition("</analysis>")[2].rpartition("</learnings>")
    _, opened, block = before.rpartition("<learnings>")
    if not (opened and closed):
        return []
    # A bullet that is indented further belongs to the one above it.
    indent = min(map(len, re.findall(r"(?m)^( *)[-*•] ", block)), default=0)
    bullets = re.split(rf"(?m)^ {{0,{indent + 1}}}[-*•] ", block)[1:]
    found = [" ".join(bullet.split()) for bullet in bullets]
    return [text for text in found if not _NOTHING.fullmatch(text)]
