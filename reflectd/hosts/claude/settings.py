"""Claude Code's settings.json."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reflectd.hosts.claude import home, managed
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonread

ALLOW = ["permissions", "allow"]
OUR_RULES = (
    "Skill(reflectd:reflect)",
    "Skill(reflectd:plan)",
    *(f"Bash(reflectd {command}:*)" for command in ALLOWED_COMMANDS),
)


def path(folder: Path) -> Path:
    return folder / "settings.json"


def read(folder: Path) -> str:
    """The user's file exactly as it is, once it is known to be safe to edit."""
    text = files.read_exact(path(folder))
    content = jsonread.parse(text, path(folder))
    shapes = (("env", dict), ("permissions", dict))
    wrong = [key for key, kind in shapes if not isinstance(content.get(key, kind()), kind)]
    if not wrong and not isinstance(content.get("permissions", {}).get("allow", []), list):
        wrong = ["permissions.allow"]
    if wrong:
        raise ReflectdError(f"{path(folder)}: {wrong[0]} has the wrong type; mend it and try again")
    return text


def load(folder: Path) -> dict[str, Any]:
    return jsonread.parse(read(folder), path(folder))


def missing_rules(content: dict[str, Any]) -> list[str]:
    return [rule for rule in OUR_RULES if rule not in jsonread.list_at(content, ALLOW)]


def in_force(cwd: Path, env: Mapping[str, str] = os.environ) -> list[tuple[Path, dict[str, Any]]]:
    """The settings of a session in `cwd`, weakest first, each with the folder it speaks of.

    A project's settings can run programs, so they count only once the user has trusted it.
    """
    config = home.folder(env)
    sources = [(config, path(config))]
    if home.is_trusted(cwd, env):
        # Every subfolder and worktree also gets the main checkout's local settings.
        local = (each / ".claude/settings.local.json" for each in (cwd, home.checkout_of(cwd)))
        sources += [(cwd, file) for file in dict.fromkeys((cwd / ".claude/settings.json", *local))]
    sources += [(managed.FOLDER, file) for file in managed.files()]
    return [(base, jsonread.read_json(file, may_skip=False)) for base, file in sources]


def environment(layer: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in jsonread.object_at(layer, ["env"]).items()}
