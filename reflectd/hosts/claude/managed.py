"""The settings that an organisation lays down, which the user cannot override."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reflectd.text.jsonread import list_at, lookup, read_json

FOLDER = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
PLUGIN_ID = "reflectd@skills-dir"
_SOURCE = {"source": "skills-dir"}


def files() -> list[Path]:
    """Weakest first."""
    drop_ins = sorted((FOLDER / "managed-settings.d").glob("[!.]*.json"))
    return [path for path in (FOLDER / "managed-settings.json", *drop_ins) if os.path.isfile(path)]


def forbid_allow_rules() -> bool:
    return any(key == "allowManagedPermissionRulesOnly" for key, _, _ in obstacles(files()))


def obstacles(paths: list[Path]) -> Iterator[tuple[str, Path, str]]:
    """Each key that keeps a part of reflectd from working, its file, and the effect."""
    layers = [(path, read_json(path)) for path in paths]
    policy: dict[str, Any] = {}
    for _, layer in layers:
        policy |= {key: _joined(policy.get(key), value) for key, value in layer.items()}
    for key, effect in _effects(policy):
        yield key, next(path for path, layer in reversed(layers) if key in layer), effect


def _joined(earlier: object, later: object) -> object:
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier + later
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | later
    return later


def _effects(policy: dict[str, Any]) -> Iterator[tuple[str, str]]:
    no_hooks = "forbids reflectd's hooks"
    no_plugin = "keeps reflectd's plugin from loading"
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if policy.get(key) is True:
            yield key, no_hooks
    locked = policy.get("strictPluginOnlyCustomization")
    if locked is True or (isinstance(locked, list) and ("hooks" in locked or "skills" in locked)):
        yield "strictPluginOnlyCustomization", no_hooks
    if lookup(policy, ["enabledPlugins", PLUGIN_ID]) is False:
        yield "enabledPlugins", no_plugin
    allowed = policy.get("strictKnownMarketplaces")
    if isinstance(allowed, list) and _SOURCE not in allowed:
        yield "strictKnownMarketplaces", f'lacks {{"source": "skills-dir"}}, which {no_plugin}'
    if _SOURCE in list_at(policy, ["blockedMarketplaces"]):
        yield "blockedMarketplaces", no_plugin
    if policy.get("allowManagedPermissionRulesOnly") is True:
        yield "allowManagedPermissionRulesOnly", "voids reflectd's allow rules"
