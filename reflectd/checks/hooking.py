"""Keeping the per-call hook to the tools that the checks which are on need."""

import math
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reflectd import hosts
from reflectd.checks import approvals
from reflectd.checks.definition import Definition
from reflectd.hosts import Host, call_hook, setup
from reflectd.hosts.host import EDITS, SHELL, Tools
from reflectd.sessions import record as sessions
from reflectd.store import projects, records, worktrees
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError

Env = Mapping[str, str]
_CLIENTS_START_SECONDS = 5
_put_back_at: dict[str, float] = {}


def served(env: Env = os.environ) -> list[Host]:
    return setup.installed(env) or [hosts.DEFAULT]


def tools_of(definition: Definition) -> Tools:
    """A turn's end has the transcript. A command may come before the edit's row is in that."""
    if definition.at or definition.tool:
        return frozenset(definition.tool)
    if definition.is_on_files or definition.has_needs:
        return frozenset((SHELL, EDITS))
    return frozenset((SHELL,))


def needed(whose: Project | None) -> Tools:
    tools: set[str] = set()
    for check_id in approvals.ids(whose):
        with suppress(ReflectdError, OSError):  # `status` names it
            tools |= tools_of(approvals.load(whose, check_id)[1])
    return frozenset(tools)


def runs_for(
    host: Host, definition: Definition, owners: Iterable[Project | None], env: Env
) -> bool:
    """Whether the check has the hook that it needs, in a file of one of these owners."""
    tools = tools_of(definition)
    return not tools or any(call_hook.is_in_place(host, whose, tools, env) for whose in owners)


def put_in(whose: Project | None, env: Env) -> tuple[Host, ...]:
    """After an approval. Returns the hosts whose hook is new, or runs for other tools now."""
    tools = needed(whose)
    if not tools:
        return ()
    changed = []
    for host in served(env):
        if call_hook.put_in(host, whose, tools, env, _where_sessions_are(host, whose)):
            changed.append(host)
    return tuple(changed)


def _where_sessions_are(host: Host, whose: Project | None) -> Iterator[Project]:
    """The open ones that would not read the file at their worktree's top."""
    if whose is None:
        return
    trees = [whose._replace(root=top) for top in worktrees.roots(whose.root)]
    trees = [tree for tree in trees if not host.call_hook.reaches_subfolders(tree)]
    for session in sessions.Session.load_all(sessions.folder()) if trees else ():
        start = Path(session.cwd)
        if session.host == host.name and session.is_live(records.now()) and start.is_dir():
            top = projects.top_of(start)
            yield from (call_hook.as_read_from(host, t, start) for t in trees if t.root == top)


def put_back(host: Host, project: Project, start: Path, tools: Tools, env: Env) -> Path | None:
    """Returns the file of a session that starts there, if that lacked the project's hook.

    The user's own settings are theirs to change, so a hook that has left those stays away.
    """
    if not tools or not start.is_dir():
        return None
    tree = call_hook.as_read_from(host, project, start)
    file = call_hook.file(host, tree, env)
    if file == call_hook.file(host, None, env):
        return None
    if any(call_hook.is_in_place(host, whose, tools, env) for whose in (tree, None)):
        return None
    if os.path.realpath(file) != str(file):
        raise ReflectdError(f"{file} is reached through a link, which only `check on` follows")
    _put_back_at[project.id] = time.monotonic()
    with files.all_or_nothing():
        call_hook.put_in(host, project, tools, env, [tree])
    return file


def was_just_put_back(project: Project) -> bool:
    """Then a client that was starting meanwhile has read its settings without the hook."""
    return time.monotonic() - _put_back_at.get(project.id, -math.inf) < _CLIENTS_START_SECONDS


def cut_back(whose: Project | None) -> list[Path]:
    """After an approval was taken away. Returns folders that may be empty."""
    tools = needed(whose)
    emptied = []
    for host in hosts.ALL:
        # Off must always work. A hook that is left in a broken file judges nothing.
        with suppress(ReflectdError):
            if not tools:
                emptied += call_hook.take_out(host, whose)
            elif call_hook.is_in_place(host, whose, tools):
                call_hook.put_in(host, whose, tools)
    return emptied
