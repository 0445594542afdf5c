"""Hook payloads, and the replies that Codex understands."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import home, patches, transcripts, wording
from reflectd.hosts.codex.items import text_of
from reflectd.hosts.events import Event, Kind, Reply

KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "Stop": "stop",
    "SubagentStart": "subagent-start",
    "SubagentStop": "subagent-stop",
    "SessionEnd": "end",
    "PreToolUse": "call",
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_TRIGGER = rb'"type":"task_started"(?:,"turn_attribution":\{[^}]*"turn_trigger":"(\w+))?'
_STEP_BYTES = 2**18


def parse(payload: Row, env: Mapping[str, str]) -> Event | None:
    if (kind := KINDS.get(payload["hook_event_name"])) is None:
        return None

    def field(name: str) -> str:
        return text_of(payload.get(name))

    session = field("session_id")
    subagent = field("agent_id")
    transcript = field("transcript_path")
    if subagent and transcript:  # the payload names the subagent's own
        parents = home.transcripts_of(home.folder_of(transcript), session)
        transcript = str(parents[-1]) if parents else ""
    call = _call(payload)._replace(subagent=subagent) if kind == "call" else None
    return Event(
        kind,
        "codex",
        session,
        field("cwd"),
        started_in=transcripts.started_in(Path(transcript)),
        attended=_is_attended(Path(transcript)),
        transcript=transcript,
        turn=field("turn_id"),
        source=field("source"),
        continued=bool(payload.get("stop_hook_active")),
        answer=field("last_assistant_message"),
        subagent=subagent,
        subagent_type=field("agent_type"),
        call=call,
    )


def _call(payload: Row) -> Entry:
    tool = text_of(payload.get("tool_name"))
    cwd = text_of(payload.get("cwd"))
    call_id = text_of(payload.get("tool_use_id"))
    if tool not in ("Bash", "apply_patch"):
        return Entry("call", action="other", tool=tool, call_id=call_id, cwd=cwd)
    return patches.call(text_of(payload["tool_input"].get("command")), cwd, call_id)


def _is_attended(transcript: Path) -> bool:
    """`codex exec` can resume a person's session, and the reverse, so the latest turn decides."""
    with suppress(OSError), transcript.open("rb") as file:
        for end in range(transcript.stat().st_size, 0, -_STEP_BYTES):
            file.seek(max(0, end - _STEP_BYTES))
            if triggers := re.findall(_TRIGGER, file.read(_STEP_BYTES + 1024)):
                if triggers[-1] in (b"user", b"exec"):
                    return bool(triggers[-1] == b"user")
                break
    return home.is_a_persons(home.opening(transcript))


def render(event: Event, reply: Reply) -> str:
    output: Row = {"systemMessage": wording.for_user(reply.to_user)} if reply.to_user else {}
    said = wording.note(reply.to_model, home.folder_of(event.transcript))
    specific: Row = {}
    if event.kind == "call" and reply.verdict:  # Codex cannot put a call to the user
        specific = {"permissionDecision": "deny", "permissionDecisionReason": said}
    elif event.kind == "stop" and said and not event.continued:  # Codex would go on for ever
        output |= {"decision": "block", "reason": said}
    elif event.kind in ("start", "subagent-start", "call") and said:
        specific = {"additionalContext": said}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[event.kind], **specific}
    return json.dumps(output) if output and event.kind != "end" else ""


def for_agent(text: str, env: Mapping[str, str]) -> str:
    return wording.for_model(text, home.folder(env))


def session_of_shell(env: Mapping[str, str]) -> tuple[str, int | None]:
    """The shell is a child of the background server, which says nothing of the terminal."""
    return env.get("CODEX_SESSION_ID", ""), None
