"""Command lines and environments for the agents that reflectd starts."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.conversation import reader
from reflectd.hosts.agents import Order
from reflectd.hosts.claude import home, settings
from reflectd.system import files

HOW_TO_GET = "get it from https://claude.com/claude-code"
# These tell a client that it runs inside another session.
_OF_THE_CALLER = (
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PID",
    "CLAUDE_PLUGIN_DATA",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PROJECT_DIR",
)
_LOGIN_COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
_CARRIED = ("forceLoginMethod", "forceLoginOrgUUID", "modelOverrides", "theme", "language")
_HEADLESS = ["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"]
MAX_RETRIES = 2


class Launch(NamedTuple):
    arguments: list[str]
    env: dict[str, str]


def thinker(order: Order, session: str) -> Launch:
    """With a result file it is interactive. Without, it reads standard input."""
    result = order.result
    own: dict[str, Any] = {"permissions": {"allow": [_may_write(result)] if result else []}}
    if order.permissions == "skip":
        launch = _base(order, own, isolated=False)
        launch.arguments.append("--dangerously-skip-permissions")
    elif order.permissions == "ask" and result:
        launch = _base(order, own, isolated=False)
        launch.arguments.extend(["--permission-mode", "manual"])
    else:
        launch = _base(order, own, isolated=True)
        tools = "Read,Grep,Glob,Write" if result else "Read,Grep,Glob"
        launch.arguments.extend(["--tools", tools, "--permission-mode", "dontAsk"])
        launch.env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1"
    launch.arguments.extend(["--add-dir", str(order.root)])
    if order.brief:
        launch.arguments.extend(["--append-system-prompt-file", _brief(order)])
    if order.fork:
        copy = order.scratch / "fork.jsonl"
        reader.copy_until(order.fork, order.fork_offset, copy)
        launch.arguments.extend(["--resume", str(copy), "--fork-session"])
    if result:
        launch.arguments.extend(["--session-id", session, "--", order.message.replace("\0", "")])
    else:
        _go_headless(launch)
    return launch


def extractor(order: Order) -> Launch:
    """One structured answer, with no tools and none of the client's own long system prompt."""
    launch = _base(order, {"permissions": {}}, isolated=True)
    launch.arguments.extend(["--tools", "", "--permission-mode", "dontAsk", "--max-turns", "2"])
    launch.arguments.extend(
        ["--system-prompt-file", _brief(order), "--json-schema", json.dumps(order.schema)]
    )
    launch.env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(order.max_tokens)
    launch.env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1"
    _go_headless(launch)
    return launch


def _brief(order: Order) -> str:
    files.write(order.scratch / "brief.md", order.brief)
    return str(order.scratch / "brief.md")


def _go_headless(launch: Launch) -> None:
    launch.arguments.extend(_HEADLESS)
    # By default the client retries a 401 or a 429 for three minutes.
    launch.env.setdefault("CLAUDE_CODE_MAX_RETRIES", str(MAX_RETRIES))


def _base(order: Order, own: dict[str, Any], *, isolated: bool) -> Launch:
    env = {key: value for key, value in order.env.items() if key not in _OF_THE_CALLER}
    arguments = [order.program, "--model", order.model]
    if isolated:
        # The user's allow rules apply even under dontAsk, so their settings stay unloaded, and
        # what logs the client in or keeps it out of files is passed on.
        arguments += ["--setting-sources", "", "--strict-mcp-config"]
        _carry_over(settings.in_force(order.cwd), own, env)
    elif not home.is_trusted(order.cwd):
        arguments += ["--setting-sources", "user"]
    own["disableAllHooks"] = True
    return Launch([*arguments, "--settings", json.dumps(own)], env)


def _carry_over(
    layers: list[tuple[Path, dict[str, Any]]], own: dict[str, Any], env: dict[str, str]
) -> None:
    for base, layer in layers:
        env.update(settings.environment(layer))
        own.update({key: layer[key] for key in _CARRIED if key in layer})
        for key in _LOGIN_COMMANDS:
            if key in layer:  # it may hold a key, so it stays off the command line
                env[f"REFLECTD_{key}"] = layer[key]
                own[key] = f'eval "$REFLECTD_{key}"'
        permissions = layer.get("permissions") or {}
        # Nobody is there to answer an `ask` rule.
        for rule in [*permissions.get("deny", []), *permissions.get("ask", [])]:
            if rule.startswith(("Read", "Grep", "Glob")):
                own["permissions"].setdefault("deny", []).append(_rooted(rule, base))


def _rooted(rule: str, base: Path) -> str:
    """A path with one leading slash is relative to its settings file's home."""
    tool, _, path = rule.partition("(")
    return f"{tool}(/{base}{path}" if path.startswith("/") and path[:2] != "//" else rule


def _may_write(path: Path) -> str:
    # The rule has to be Edit, for Write grants nothing. Its path is a gitignore pattern.
    return "Edit(/" + "".join(f"\\{c}" if c in "[]*?" else c for c in str(path)) + ")"
