"""Hook payloads, and the replies that the client understands."""

import json
from collections.abc import Mapping
from pathlib import Path

from reflectd.conversation.reader import Row
from reflectd.hosts.claude import editor, home, mod, sandbox, tools
from reflectd.hosts.claude.tools import text_of
from reflectd.hosts.events import Background, Event, Kind, Reply

KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "Stop": "stop",
    "PreCompact": "before-compaction",
    "PostCompact": "after-compaction",
    "SubagentStart": "subagent-start",
    "SubagentStop": "subagent-stop",
    "SessionEnd": "end",
    "PreToolUse": "call",
    "UserPromptExpansion": "command",
    "FileChanged": "file-changed",
    mod.LOOK: "look",
}
_NAMES = {kind: name for name, kind in KINDS.items()}


def parse(payload: Row, env: Mapping[str, str]) -> Event | None:
    if (kind := KINDS.get(payload["hook_event_name"])) is None:
        return None

    def field(name: str) -> str:
        return text_of(payload.get(name))

    by_mod = payload.get("by_mod") is True
    if by_mod and editor.attachments(field("command_args")):
        return None  # only a command that a hook blocks goes back into the box, with its images
    call = None
    if kind == "call":
        given = payload["tool_name"], payload["tool_input"], field("tool_use_id"), field("cwd")
        call = tools.call(*given)._replace(subagent=field("agent_id"))
    return Event(
        kind,
        "claude",
        field("session_id"),
        field("cwd"),
        started_in=env.get("CLAUDE_PROJECT_DIR", ""),
        attended=_is_attended(env),
        client_pid=session_of_shell(env)[1],
        moved_from=home.parked_client(env) if field("source") == "fork" else None,
        transcript=field("transcript_path"),
        turn=field("prompt_id"),
        source=field("source"),
        continued=bool(payload.get("stop_hook_active")),
        answer=field("last_assistant_message"),
        background=_background(payload.get("background_tasks") or []),
        subagent=field("agent_id"),
        subagent_type=field("agent_type"),
        summary=field("compact_summary"),
        call=call,
        command=field("command_name").removeprefix("reflectd:"),
        arguments=field("command_args"),
        by_mod=by_mod,
        landed=tuple(map(text_of, payload.get("landed") or ())),
    )


def _background(tasks: list[Row]) -> Background:
    running = [task for task in tasks if task.get("status") in ("running", "pending", None)]
    if any(task.get("type") == "subagent" for task in running):
        return "agents"
    return "commands" if running else "none"


def _is_attended(env: Mapping[str, str]) -> bool:
    """A background session is marked as unattended, though a person works in it."""
    is_background = "CLAUDE_JOB_DIR" in env and env.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
    return env.get("CLAUDE_CODE_SESSION_ATTENDED") != "0" or is_background


def prepare(event: Event) -> list[str]:
    """Names what `install` would mend. What the user opened on purpose is left to `doctor`."""
    config_folder = Path(event.transcript).parent.parent.parent
    if event.source == "compact" or not event.attended or not config_folder.is_absolute():
        return []
    env = {} if config_folder == home.folder({}) else {"CLAUDE_CONFIG_DIR": str(config_folder)}
    found = sandbox.problems(Path(event.started_in or event.cwd), env)
    return [problem.line for problem in found if problem.install_mends_it]


def render(event: Event, reply: Reply) -> str:
    if event.kind == "before-compaction":
        return reply.to_model  # plain text joins the summariser's instructions; JSON is shown
    if event.by_mod and reply.verdict:
        return mod.render_answer(event, reply)
    if event.kind == "command" and reply.verdict:
        return json.dumps({"decision": "block", "reason": reply.to_user})
    specific: Row = {"watchPaths": reply.watch} if reply.watch else {}
    if reply.verdict:
        specific["permissionDecision"] = "deny" if reply.verdict == "stop" else "ask"
        specific["permissionDecisionReason"] = reply.to_model
    elif reply.to_model:
        specific["additionalContext"] = reply.to_model
    output: Row = {"systemMessage": reply.to_user} if reply.to_user else {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[event.kind], **specific}
    return json.dumps(output) if output else ""


def session_of_shell(env: Mapping[str, str]) -> tuple[str, int | None]:
    pid = env.get("CLAUDE_PID", "")
    return env.get("CLAUDE_CODE_SESSION_ID", ""), int(pid) if pid.isdecimal() else None
