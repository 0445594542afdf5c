"""The plugin folder that Claude Code loads in place. It is the same on every machine."""

import json
from pathlib import Path

from reflectd import __version__
from reflectd.hosts import portable, skills
from reflectd.hosts.claude import mod
from reflectd.text.jsonread import read_json

# No hook here holds up a tool call, or a request that is not our own command.
_HOOKED = (
    *("SessionStart", "Stop", "SessionEnd", "PreCompact", "PostCompact"),
    *("SubagentStart", "SubagentStop", "FileChanged"),
)
_OWN_COMMANDS = "^reflectd:(keep|seed|enhance)$"
_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def path(folder: Path) -> Path:
    return folder / "skills" / "reflectd"


def registered_hook(folder: Path) -> list[str]:
    try:
        hook = read_json(path(folder) / "hooks/hooks.json")["hooks"]["Stop"][0]["hooks"][0]
        return [hook["command"].replace(_ROOT, str(path(folder))), *hook["args"]]
    except (LookupError, TypeError, AttributeError):
        return []


def contents() -> dict[str, str]:
    # After a compaction the client shows this command to the user, as it stands here.
    hook = {"type": "command", "command": f"{_ROOT}/hook", "args": [], "timeout": 10}
    hooks: dict[str, object] = {event: [{"hooks": [hook]}] for event in _HOOKED}
    hooks["UserPromptExpansion"] = [{"matcher": _OWN_COMMANDS, "hooks": [hook]}]
    registered = {"hooks": hooks, "modules": ["./register.ts"]}
    manifest = {
        "name": "reflectd",
        "version": __version__,
        "description": "Reflection, seeds, rules and postmortems",
        "author": {"name": "reflectd"},
    }
    return {
        "hook": portable.hook_program("claude"),
        "bin/reflectd": portable.reflectd_program(),
        **{f"skills/{name}/SKILL.md": text for name, text in skills.rendered().items()},
        "agents/psp.md": skills.render("psp-agent"),
        "hooks/register.ts": mod.source(),
        "hooks/hooks.json": json.dumps(registered, indent=2) + "\n",
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
    }
