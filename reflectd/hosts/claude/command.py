"""Command lines and environments for the agents that reflectd starts."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from reflectd.hosts.agents import Order
from reflectd.hosts.claude import denials, fork, home, instructions, login, settings
from reflectd.hosts.instructions import Site
from reflectd.system import files
from reflectd.text import prompts

# With these a client takes itself for a part of the caller's session, or takes that session over.
_OF_THE_CALLER = (
    "CLAUDECODE",
    "CLAUDE_BG_",
    "CLAUDE_CODE_CHILD_",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SESSION_KIND",
    "CLAUDE_CODE_SESSION_NAME",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_ENV_FILE",
    "CLAUDE_JOB_DIR",
    "CLAUDE_PID",
    "CLAUDE_PLUGIN_DATA",
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PROJECT_DIR",
)
_CARRIED: dict[str, Any] = {
    "forceLoginMethod": str,
    "forceLoginOrgUUID": str | list[str],
    "modelOverrides": dict[str, str],
    "theme": str,
    "language": str,
    "alwaysThinkingEnabled": bool,
}
_HEADLESS = ["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"]


class Launch(NamedTuple):
    arguments: list[str]
    env: dict[str, str]


def thinker(order: Order, session: str) -> Launch:
    """With a result file it is interactive. Without, it reads standard input."""
    result = order.result
    brief = order.brief
    resume: list[str] = []
    if order.fork:
        model, resume = fork.copy(order, order.fork)
        order = order._replace(model=model)
    if order.permissions == "skip":
        launch = _base(order, isolated=False)
        launch.arguments.append("--dangerously-skip-permissions")
    elif order.permissions == "ask" and result:
        launch = _base(order, isolated=False)
        launch.arguments.extend(["--permission-mode", "manual"])
    else:
        launch = _base(order, isolated=True)
        launch.arguments.extend(
            ["--tools", _read_only_tools(order), "--permission-mode", "dontAsk"]
        )
        brief = prompts.join(brief, _instructions(order))
    launch.arguments.extend(["--add-dir", str(order.root), *resume])
    if not order.fork:
        launch.arguments.extend(["--append-system-prompt-file", _file(order, "brief.md", brief)])
    if result:
        launch.env["CLAUDE_CODE_DISABLE_TERMINAL_TITLE"] = "1"  # its pane is named after the job
        launch.arguments.extend(["--session-id", session, "--", order.message.replace("\0", "")])
    else:
        _go_headless(launch)
    return launch


def _read_only_tools(order: Order) -> str:
    tools = ["Read", "Grep", "Glob"]
    if order.result:
        tools.append("Write")
    if order.fork:  # it is sent the original's tools, and with ToolSearch its headers too
        tools.append("ToolSearch")
    return ",".join(tools)


def extractor(order: Order) -> Launch:
    """One structured answer, with no tools and none of the client's own long system prompt."""
    launch = _base(order, isolated=True)
    launch.arguments.extend(["--tools", "", "--permission-mode", "dontAsk", "--max-turns", "2"])
    launch.arguments.extend(["--system-prompt-file", _file(order, "brief.md", order.brief)])
    launch.arguments.extend(["--json-schema", json.dumps(order.schema)])
    # Thinking shares the answer's tokens. The newer models think all the same, but only briefly.
    launch.env.update(MAX_THINKING_TOKENS="0", CLAUDE_CODE_EFFORT_LEVEL="low")
    launch.env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(order.max_tokens)
    if order.retry_usd:  # or it would continue a broken-off answer three times
        launch.arguments.extend(["--max-budget-usd", f"{order.retry_usd:.6f}"])
    launch.env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1"
    _go_headless(launch)
    return launch


def _instructions(order: Order) -> str:
    """The client loads no instruction files when it loads no settings."""
    loaded = denials.readable(order, instructions.loaded(Site(order.cwd, order.root, order.env)))
    texts = "\n\n".join(
        f'<file path="{file.path}">\n{file.text.strip()}\n</file>' for file in loaded
    )
    return prompts.render("prompts/agent-instructions", files=texts) if texts else ""


def _carried(layer: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """For one value of the wrong type, the client would drop our file with all its deny rules."""
    for key in layer.keys() & _CARRIED:
        with suppress(ValidationError):
            yield key, TypeAdapter(_CARRIED[key]).validate_python(layer[key], strict=True)


def _file(order: Order, name: str, text: str) -> str:
    files.write(order.scratch / name, text)
    return str(order.scratch / name)


def _go_headless(launch: Launch) -> None:
    launch.arguments.extend(_HEADLESS)
    # By default the client retries a 401 or a 429 for three minutes.
    launch.env.setdefault("CLAUDE_CODE_MAX_RETRIES", "2")


def _base(order: Order, *, isolated: bool) -> Launch:
    env = {key: value for key, value in order.env.items() if not key.startswith(_OF_THE_CALLER)}
    arguments = [order.program, "--model", order.model]
    layers = denials.layers(order)
    # The rule has to be Edit, for Write grants nothing.
    allow = [f"Edit({denials.pattern(order.result)})"] if order.result else []
    own: dict[str, Any] = {
        "permissions": {"allow": allow, "deny": denials.rules(order, layers, read_only=isolated)},
        "disableAllHooks": True,
        "disableAgentView": True,  # or the left arrow would leave the agent
    }
    if isolated:
        # The user's allow rules apply even under dontAsk, so their settings stay unloaded.
        arguments += ["--setting-sources", "", "--strict-mcp-config"]
        own |= {key: value for _, layer in layers for key, value in _carried(layer)}
    elif not home.is_trusted(order.cwd, order.env):
        arguments += ["--setting-sources", "user"]
    for _, layer in layers:
        env |= settings.environment(layer)
        for key in layer.keys() & login.COMMANDS:  # it may hold a key, so it stays out of files
            env[f"REFLECTD_{key}"] = str(layer[key])
            own[key] = f'eval "$REFLECTD_{key}"'
    if login.has_declined_key(env):
        del env[login.KEY]
        own["env"] = {login.KEY: ""}  # the user's settings may set it again
    return Launch([*arguments, "--settings", _file(order, "settings.json", json.dumps(own))], env)
