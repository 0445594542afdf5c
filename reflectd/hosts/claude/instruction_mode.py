"""The setting `instructionFiles`, which says whether AGENTS.md loads, or anything at all."""

from pathlib import Path
from typing import Any, Literal

from reflectd.hosts.claude import managed
from reflectd.text.jsonread import lookup, object_at, read_json

Mode = Literal["either", "claude-md", "both", "none"]
"""With "either", the default, AGENTS.md loads where no CLAUDE.md does."""

# The client's own plugin for AGENTS.md goes by two names, and so does its option.
_PLUGINS = ("agents-md@builtin", "cc-plugin-agents-md@builtin")
_OPTIONS: dict[str, dict[str, Mode]] = {
    "instructionFiles": {
        "claude-md": "claude-md",
        "claude-md-and-agents-md": "both",
        "managed-only": "none",
    },
    "projectInstructions": {"claude": "claude-md", "both": "both", "none": "none"},
}


def in_force(users: Path, projects: list[Path]) -> Mode:
    """Given their settings files. A project may switch that plugin off, but sets no option."""
    own = read_json(users)
    policy = list(map(read_json, managed.files()))
    if _is_switched_off([own, *map(read_json, projects), *policy]):
        return "claude-md"
    options: dict[str, Any] = {}
    for layer in (own, *policy):
        for plugin in _PLUGINS:
            options |= object_at(layer, ["pluginConfigs", plugin, "options"])
    for name, modes in _OPTIONS.items():
        if name in options:
            return modes.get(str(options[name]), "either")
    return "either"


def _is_switched_off(layers: list[dict[str, Any]]) -> bool:
    switches = [lookup(layer, ["enabledPlugins", name]) for layer in layers for name in _PLUGINS]
    return [switch for switch in switches if switch is not None][-1:] == [False]
