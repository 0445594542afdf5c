"""Where Claude Code takes a hook for tool calls. A running session picks it up within seconds."""

from pathlib import Path

from reflectd.hosts import hook_script, matchers, portable
from reflectd.hosts.claude import settings
from reflectd.hosts.host import EDITS, SHELL, Tools
from reflectd.hosts.items import Hooks
from reflectd.store import worktrees
from reflectd.store.projects import Project
from reflectd.text.jsonread import read_json

_EDITS = "Edit|Write|NotebookEdit"


def item(folder: Path, project: Project | None) -> Hooks:
    arguments = ["-c", portable.hook("claude")]
    hook = {"type": "command", "command": "/bin/sh", "args": arguments, "timeout": 5}
    return Hooks(
        _file(folder, project), hook_script.path("claude"), {"PreToolUse": {"hooks": [hook]}}
    )


def matcher(tools: Tools) -> str:
    """The client takes a plain list for names, and there Bash stands for Monitor too."""
    if tools <= {SHELL, EDITS}:
        return "|".join(matchers.alternatives(tools, "Bash", _EDITS))
    return matchers.anchored(tools, "Bash|Monitor", _EDITS)


def _file(folder: Path, project: Project | None) -> Path:
    if project is None:
        return settings.path(folder)
    # Every worktree and subfolder reads the main checkout's. Those of a bare repository have none.
    return worktrees.main_root(project.root) / ".claude/settings.local.json"


def reaches_subfolders(project: Project) -> bool:
    """Without a main checkout, a session reads only the local settings of its own folder."""
    git, common = worktrees.git_folders(project.root)
    return git.is_dir() and (git == common or common.name == ".git")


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
