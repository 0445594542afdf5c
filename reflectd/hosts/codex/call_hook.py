"""Where Codex takes a hook for tool calls: beside the others, for every project at once.

A project's own .codex/hooks.json would do, but that is the team's file, with no private twin. It
also loads only in a trusted project, and each copy has to be trusted anew.
"""

from pathlib import Path
from typing import Any

from reflectd.hosts.codex import hooks_file
from reflectd.store.projects import Project

CAN_ASK = False
AFTER_ADDING = "Codex will ask you to trust its new hook. Checks hold there from its next session."


def file(folder: Path, project: Project | None) -> Path:
    return hooks_file.path(folder)


def entry(script: Path) -> dict[str, Any]:
    return {"matcher": "^(Bash|apply_patch)$"} | hooks_file.entry(script, 5)


def hindrance(folder: Path, project: Project) -> str:
    return hooks_file.hindrance(folder, project.root, ["PreToolUse"])
