"""The hook that runs before each tool call. It is there only while a check needs it.

Checks belong to a project or, where `project` is None, to the user. A host says which of its
files serves them. Several may share one file, and the hook leaves with the last of them.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from reflectd.hosts import Host, hook_script
from reflectd.hosts.hook_file import HookFile
from reflectd.store import projects, worktrees
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.text import jsonread


class CallHook(Protocol):
    CAN_ASK: bool
    """Whether the verdict "ask" puts a call to the user."""
    AFTER_ADDING: str
    """What the user has to expect or do once the hook is new, if anything."""

    def file(self, folder: Path, project: Project | None) -> Path:
        """The JSON file whose `hooks.PreToolUse` gets the entry. `folder` is the config folder."""

    def entry(self, script: Path) -> dict[str, Any]: ...

    def hindrance(self, folder: Path, project: Project) -> str:
        """Why the hook, though in place, would not run in this project, with the remedy."""


class CallHooks(Record):
    files: list[HookFile] = Field(default_factory=list)


def file(host: Host, project: Project | None, env: Mapping[str, str] = os.environ) -> Path:
    return host.call_hook.file(host.setup.folder(env), project)


def is_in_place(host: Host, project: Project | None, env: Mapping[str, str] = os.environ) -> bool:
    content = jsonread.read_json(file(host, project, env))
    entries = jsonread.lookup(content, ["hooks", "PreToolUse"])
    script = hook_script.path(host)
    return isinstance(entries, list) and host.call_hook.entry(script) in entries and script.exists()


def put_in(host: Host, project: Project | None, env: Mapping[str, str] = os.environ) -> bool:
    """For all of the project's worktrees. Returns whether the hook is new in any file."""
    trees = (
        [project._replace(root=w.root) for w in worktrees.listed(project.root)] if project else []
    )
    owner, is_new = _owner(project), False
    with CallHooks.editing(_receipt(host)) as placed:
        _follow_move(placed, owner, file(host, project, env))
        for path in dict.fromkeys(file(host, each, env) for each in (project, *trees)):
            known = next((each for each in placed.files if each.is_at(path)), None)
            if known is None:
                placed.files.append(known := HookFile(path=str(path)))
            known.owners = sorted({*known.owners, owner})
            if path != file(host, None, env):
                known.hide_from_git()
            script = hook_script.write(host)
            is_new |= known.add(host.call_hook.entry(script), script)
    return is_new


def take_out(host: Host, project: Project | None) -> list[Path]:
    """Returns the folders to remove, if they are empty once the whole change stands."""
    if not _receipt(host).exists():
        return []
    with CallHooks.editing(_receipt(host)) as placed:
        _follow_move(placed, _owner(project), file(host, project))
        for each in placed.files:
            each.owners = [owner for owner in each.owners if owner != _owner(project)]
        return _remove(host, placed, [each for each in placed.files if not each.owners])


def take_out_all(host: Host, folder: Path | None = None) -> list[Path]:
    """With `folder`, only the hook in that config folder."""
    if not _receipt(host).exists():
        return []
    only = folder and host.call_hook.file(folder, None)
    with CallHooks.editing(_receipt(host)) as placed:
        for project in filter(projects.is_in_place, projects.known()):
            _follow_move(placed, project.id, path := file(host, project))
            is_known = any(each.is_at(path) for each in placed.files)
            if not only and not is_known and is_in_place(host, project):  # a copy of a project
                placed.files.append(HookFile(path=str(path), created=["hooks", "PreToolUse"]))
        return _remove(host, placed, [e for e in placed.files if not only or e.is_at(only)])


def _remove(host: Host, placed: CallHooks, leaving: list[HookFile]) -> list[Path]:
    placed.files = [each for each in placed.files if each not in leaving]
    return [folder for each in leaving for folder in each.remove(hook_script.path(host))]


def _follow_move(placed: CallHooks, owner: str, path: Path) -> None:
    """A project that was moved took its file along."""
    for each in placed.files:
        is_gone = owner and each.owners == [owner] and not os.path.exists(each.path)
        if is_gone and not any(other.is_at(path) for other in placed.files):
            each.path = str(path)


def _owner(project: Project | None) -> str:
    return project.id if project else ""


def _receipt(host: Host) -> Path:
    return paths.data() / f"call-hooks-{host.name}.json"
