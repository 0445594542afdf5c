"""Claude Code's settings.json."""

import errno
import json
from pathlib import Path
from typing import Any

from reflectd.hosts.claude import home
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def path() -> Path:
    return home.folder() / "settings.json"


def read() -> str:
    """The user's file exactly as it is, once it is known to be safe to edit."""
    text = files.read_exact(path())
    content = parse(text)
    shapes = (("env", dict), ("permissions", dict))
    wrong = [key for key, kind in shapes if not isinstance(content.get(key, kind()), kind)]
    if not wrong and not isinstance(content.get("permissions", {}).get("allow", []), list):
        wrong = ["permissions.allow"]
    if wrong:
        raise ReflectdError(f"{path()}: {wrong[0]} has the wrong type; mend it and try again")
    return text


def parse(text: str) -> dict[str, Any]:
    try:
        content = json.loads(text.removeprefix("\ufeff").rstrip() or "{}")
    except json.JSONDecodeError as error:
        raise ReflectdError(
            f"{path()}, line {error.lineno}: not valid JSON ({error.msg}); mend it and try again"
        ) from None
    if not isinstance(content, dict):
        raise ReflectdError(f"{path()} should hold a JSON object; mend it and try again")
    return content


def in_force(cwd: Path) -> list[tuple[Path, dict[str, Any]]]:
    """The settings of a session in `cwd`, weakest first, each with the folder it speaks of.

    A project's settings can run programs, so they count only once the user has trusted it.
    """
    layers = [(home.folder(), home.read_json(path()))]
    if home.is_trusted(cwd):
        names = ("settings.json", "settings.local.json")
        layers += [(cwd, home.read_json(cwd / ".claude" / name)) for name in names]
    return layers


def environment(layer: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in (layer.get("env") or {}).items()}


def sandbox_remedy() -> str:
    return f'add "{paths.data()}" to sandbox.filesystem.allowWrite in {path()}'


def is_sandbox_refusal(error: BaseException) -> bool:
    """The Bash sandbox mounts folders read-only on Linux, and denies the write on macOS."""
    is_denied = isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EPERM)
    return is_denied and bool(home.current_session())
