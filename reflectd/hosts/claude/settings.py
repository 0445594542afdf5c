"""Claude Code's settings.json."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reflectd.hosts.claude import home, managed
from reflectd.text import jsonread


def path(folder: Path) -> Path:
    return folder / "settings.json"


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
