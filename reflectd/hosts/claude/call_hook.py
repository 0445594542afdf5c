"""Where Claude Code takes a hook for tool calls. A running session picks it up within seconds."""

from pathlib import Path

from reflectd.hosts import hook_script
from reflectd.hosts.claude import settings
from reflectd.hosts.items import Hooks
from reflectd.store import worktrees
from reflectd.store.projects import Project
from reflectd.text.jsonread import read_json


def item(folder: Path, project: Project | None) -> Hooks:
    script = hook_script.path("claude")
    hook = {"type": "command", "command": str(script), "args": [], "timeout": 5}
    group = {"matcher": "Bash|Edit|Write|NotebookEdit", "hooks": [hook]}
    return Hooks(_file(folder, project), script, {"PreToolUse": group})


def _file(folder: Path, project: Project | None) -> Path:
    if project is None:
        return settings.path(folder)
    # Every worktree and subfolder reads the main checkout's. Those of a bare repository have none.
    return worktrees.main_root(project.root) / ".claude/settings.local.json"


def hindrance(folder: Path, project: Project) -> str:
    strongest_first = (
        _file(folder, project),
        project.root / ".claude/settings.json",
        settings.path(folder),
    )
    for path in strongest_first:
        if (disabled := read_json(path).get("disableAllHooks")) is not None:
            return f"disableAllHooks is set in {path}; remove it" if disabled else ""
    return ""
