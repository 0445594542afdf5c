"""The hook that runs before each tool call. It is there only while a check needs it.

Checks belong to a project or, where `project` is None, to the user. A host says which of its
files serves them. Several may share one file, and the hook leaves with the last of them.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import Field

from reflectd.hosts import Host, by_hand, matchers, programs
from reflectd.hosts.hook_file import HookFile
from reflectd.hosts.host import Tools
from reflectd.hosts.items import Hooks
from reflectd.store import projects, worktrees
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.text import jsonread


class CallHooks(Record):
    files: list[HookFile] = Field(default_factory=list)

    def find(self, path: Path) -> HookFile | None:
        return next((each for each in self.files if each.is_at(path)), None)

    def follow_move(self, owner: str, path: Path) -> None:
        """A project that was moved took its file along."""
        if not owner:
            return
        for each in self.files:
            is_gone = each.owners == [owner] and not os.path.exists(each.path)
            if is_gone and not self.find(path):
                each.path = str(path)


def file(host: Host, project: Project | None, env: Mapping[str, str] = os.environ) -> Path:
    return _item(host, project, env).path


def is_in_place(
    host: Host, project: Project | None, tools: Tools, env: Mapping[str, str] = os.environ
) -> bool:
    """Whether it runs for these tools, if also for others."""
    return _covers(host, _item(host, project, env), tools)


def _covers(host: Host, hook: Hooks, tools: Tools) -> bool:
    needed = host.call_hook.matcher(tools) if host.call_hook.matcher else ""
    found = hook.matchers_in(jsonread.read_json(hook.path))
    return any(matchers.covers(each, needed) for each in found) and hook.script.exists()


def as_read_from(host: Host, project: Project, start: Path) -> Project:
    """The project whose file a session that starts in this folder reads."""
    real = Path(os.path.realpath(start))
    if host.call_hook.reaches_subfolders(project) or not real.is_relative_to(project.root):
        return project
    return project._replace(root=real)


def put_in(
    host: Host,
    project: Project | None,
    tools: Tools,
    env: Mapping[str, str] = os.environ,
    subfolders: Iterable[Project] = (),
) -> bool:
    """For all of the project's worktrees. Returns whether the hook has changed in any file."""
    trees = [*_trees(project), *subfolders]
    hooks = {hook.path: hook for hook in (_item(host, tree, env) for tree in trees)}
    is_new = False
    with CallHooks.editing(_receipt(host)) as placed:
        placed.follow_move(_owner(project), file(host, project, env))
        programs.write(host.name)
        for path, hook in hooks.items():
            if by_hand.is_read_only(path) and _covers(host, hook, tools):
                continue
            known = placed.find(path)
            if known is None:
                known = HookFile(path=str(path), tools=[])
                placed.files.append(known)
            known.owners = sorted({*known.owners, _owner(project)})
            keeps_others = host.call_hook.only_widens or len(known.owners) > 1
            known.tools = sorted(tools.union(known.tools) if keeps_others else tools)
            if path != file(host, None, env):
                known.hide_from_git()
            is_new |= known.add(_for_tools(host, hook, frozenset(known.tools)))
    return is_new


def take_out(host: Host, project: Project | None) -> list[Path]:
    """Returns the folders to remove, if they are empty once the whole change stands."""
    if not _receipt(host).exists():
        return []
    with CallHooks.editing(_receipt(host)) as placed:
        placed.follow_move(_owner(project), file(host, project))
        for each in placed.files:
            each.owners = [owner for owner in each.owners if owner != _owner(project)]
        return _remove(host, placed, [each for each in placed.files if not each.owners])


def take_out_of_folder(host: Host, folder: Path) -> list[Path]:
    """Only the hook in that config folder."""
    if not _receipt(host).exists():
        return []
    with CallHooks.editing(_receipt(host)) as placed:
        known = placed.find(host.call_hook.item(folder, None).path)
        return _remove(host, placed, [known] if known else [])


def take_out_all(host: Host) -> list[Path]:
    if not _receipt(host).exists():
        return []
    with CallHooks.editing(_receipt(host)) as placed:
        for project in filter(projects.is_in_place, projects.known()):
            hook = _item(host, project)
            placed.follow_move(project.id, hook.path)
            is_there = hook.matchers_in(jsonread.read_json(hook.path))
            if is_there and not placed.find(hook.path):  # a copy of a project
                placed.files.append(HookFile(path=str(hook.path), undo=hook.all_as_added()))
        return _remove(host, placed, placed.files)


def _remove(host: Host, placed: CallHooks, leaving: list[HookFile]) -> list[Path]:
    placed.files = [each for each in placed.files if each not in leaving]
    hook = _item(host, None)
    emptied = [folder for each in leaving for folder in each.remove(hook)]
    # One line in a repository's list hides the files of all its worktrees and subfolders.
    still_hidden = {each.exclude_file for each in leaving if each.is_left_behind}
    for each in leaving:
        if each.exclude_file not in still_hidden:
            each.show_to_git()
    return emptied


def _item(host: Host, project: Project | None, env: Mapping[str, str] = os.environ) -> Hooks:
    return host.call_hook.item(host.setup.folder(env), project)


def _for_tools(host: Host, hook: Hooks, tools: Tools) -> Hooks:
    return hook.matching(host.call_hook.matcher(tools)) if host.call_hook.matcher else hook


def _trees(project: Project | None) -> list[Project | None]:
    if project is None:
        return [None]
    others = (project._replace(root=tree.root) for tree in worktrees.listed(project.root))
    return [project, *others]


def _owner(project: Project | None) -> str:
    return project.id if project else ""


def _receipt(host: Host) -> Path:
    return paths.data() / f"call-hooks-{host.name}.json"
