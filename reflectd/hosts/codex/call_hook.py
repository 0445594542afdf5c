"""Where Codex takes a hook for tool calls: beside the others, for every project at once.

A project's own .codex/hooks.json would do, but that is the team's file, with no private twin. It
also loads only in a trusted project, and each copy has to be trusted anew.
"""

from pathlib import Path

from reflectd.hosts import matchers
from reflectd.hosts.codex import hooks_file
from reflectd.hosts.host import Tools
from reflectd.hosts.items import Hooks
from reflectd.store.projects import Project

AFTER_ADDING = "Codex will ask you to trust its new hook. Checks hold there from its next session."


def item(folder: Path, project: Project | None) -> Hooks:
    groups = {"PreToolUse": hooks_file.group("PreToolUse", 5)}
    return Hooks(hooks_file.path(folder), hooks_file.script(), groups, needs_trust=True)


def matcher(tools: Tools) -> str:
    return matchers.anchored(tools, "Bash", "apply_patch")


def hindrance(folder: Path, project: Project) -> str:
    return hooks_file.hindrance(folder, project.root, ["PreToolUse"])
