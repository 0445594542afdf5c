"""Command lines for the agents that reflectd starts."""

import json
from pathlib import Path
from typing import Any

from reflectd.hosts.agents import Order
from reflectd.hosts.codex import home, profiles, settings, transcripts
from reflectd.system import files
from reflectd.text import prompts

OWN_MODEL = "default"
# Each of these could act outside the sandbox, or keep something of the agent's conversation.
_SHUT = ("apps", "plugins", "browser_use", "computer_use", "image_generation", "memories")
_BARE = {
    **{f"features.{name}": False for name in ("shell_tool", "view_image", "goals", "sleep_tool")},
    "skills.include_instructions": False,
    "include_permissions_instructions": False,
    "include_environment_context": False,
    "include_collaboration_mode_instructions": False,
    "project_doc_max_bytes": 0,
    "model_reasoning_effort": "low",
}


def arguments(order: Order) -> list[str]:
    """A `-c` also keeps the client off the background server, which has another's environment."""
    known = settings.in_force(home.folder(order.env), order.root, order.cwd)
    chosen: dict[str, Any] = {"features.hooks": False, "notify": [], "history.persistence": "none"}
    flags = [] if order.model == OWN_MODEL else ["--model", order.model]
    if order.permissions == "skip" and not order.schema:
        flags.append("--dangerously-bypass-approvals-and-sandbox")
    else:
        profile = _read_only(known, order.result)
        if order.permissions == "ask" and order.result:
            chosen["approval_policy"] = "on-request"
        else:
            chosen |= _shut_in(known)
            profile["filesystem"] |= _denial(order.scratch)
        chosen |= {"default_permissions": "reflectd", "permissions.reflectd": profile}
        chosen |= {"approvals_reviewer": "user"}
    if order.schema:
        files.write(brief := order.scratch / "brief.md", order.brief)
        files.write(schema := order.scratch / "schema.json", json.dumps(_strict(order.schema)))
        chosen |= _BARE | {"model_instructions_file": str(brief)}
        flags += ["--output-schema", str(schema)]
    elif order.brief:
        theirs = str(known.get("developer_instructions") or "")
        chosen["developer_instructions"] = prompts.join(theirs, order.brief)
    fork = ["fork", transcripts.session_of(order.fork)] if order.fork else []
    if order.result:
        chosen["tui.terminal_title"] = []  # its pane is named after the job
        flags += ["--no-daemon", "-C", str(order.cwd), *_overrides(chosen)]
        return [order.program, *fork, *flags, "--", order.message.replace("\0", "")]
    chosen["features.unbounded_connection_retries"] = False
    flags += ["--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check"]
    return [order.program, "exec", *flags, *_overrides(chosen), *fork, "-"]


def _read_only(known: dict[str, Any], result: Path | None) -> dict[str, Any]:
    """The user's own profile without its writes. `-s read-only` would drop what it forbids."""
    profile = profiles.chosen(known)
    granted = {str(result.parent): "write"} if result else {}
    return {
        **({"extends": ":read-only"} if profile["extends"] else {}),
        "workspace_roots": profile.get("workspace_roots", {}),
        "filesystem": _without_writes(profile.get("filesystem", {})) | granted,
    }


def _denial(scratch: Path) -> dict[str, str]:
    """With any path denied, no allow rule lets a command out. The TUI cannot ignore the rules."""
    files.write(scratch / "denied", "")
    return {str(scratch / "denied"): "deny"}


def _without_writes(access: Any) -> Any:
    if isinstance(access, dict):
        return {path: _without_writes(each) for path, each in access.items()}
    return "read" if access == "write" else access


def _shut_in(known: dict[str, Any]) -> dict[str, Any]:
    return {
        "approval_policy": "never",
        "web_search": "disabled",
        "agents.enabled": False,
        "mcp_servers": {name: {"enabled": False} for name in known.get("mcp_servers", {})},
        **{f"features.{name}": False for name in _SHUT},
    }


def _strict(schema: Any) -> Any:
    """Codex sends a schema as a strict one: every field is required, and none may be added."""
    if isinstance(schema, list):
        return list(map(_strict, schema))
    if not isinstance(schema, dict):
        return schema
    strict = {key: _strict(value) for key, value in schema.items() if key != "default"}
    if schema.get("type") == "object":
        strict |= {"required": list(schema.get("properties", ())), "additionalProperties": False}
    return strict


def _overrides(chosen: dict[str, Any]) -> list[str]:
    return [word for key, value in chosen.items() for word in ("-c", f"{key}={_toml(value)}")]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
