"""Claude Code's settings.json."""

import errno
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reflectd.hosts.claude import home
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit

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
    content = jsonedit.parse(text, path(folder))
    shapes = (("env", dict), ("permissions", dict))
    wrong = [key for key, kind in shapes if not isinstance(content.get(key, kind()), kind)]
    if not wrong and not isinstance(content.get("permissions", {}).get("allow", []), list):
        wrong = ["permissions.allow"]
    if wrong:
        raise ReflectdError(f"{path(folder)}: {wrong[0]} has the wrong type; mend it and try again")
    return text


def load(folder: Path) -> dict[str, Any]:
    return jsonedit.parse(read(folder), path(folder))


def allow_rules(content: dict[str, Any]) -> list[object]:
    return rules if isinstance(rules := jsonedit.lookup(content, ALLOW), list) else []


def missing_rules(content: dict[str, Any]) -> list[str]:
    return [rule for rule in OUR_RULES if rule not in allow_rules(content)]


def in_force(cwd: Path, env: Mapping[str, str] = os.environ) -> list[tuple[Path, dict[str, Any]]]:
    """The settings of a session in `cwd`, weakest first, each with the folder it speaks of.

    A project's settings can run programs, so they count only once the user has trusted it.
    """
    layers = [(home.folder(env), jsonedit.read_json(path(home.folder(env))))]
    if home.is_trusted(cwd, env):
        names = ("settings.json", "settings.local.json")
        layers += [(cwd, jsonedit.read_json(cwd / ".claude" / name)) for name in names]
    return layers


def environment(layer: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in (layer.get("env") or {}).items()}


def sandbox_remedy() -> str:
    return f'add "{paths.data()}" to sandbox.filesystem.allowWrite in {path(home.folder())}'


def is_sandbox_refusal(error: BaseException) -> bool:
    """The Bash sandbox mounts folders read-only on Linux, and denies the write on macOS."""
    is_denied = isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EPERM)
    return is_denied and bool(home.current_session())
