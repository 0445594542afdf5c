"""What one press of Ctrl-G is about, and the daemon's answer to it.

The folder, the environment and the pids are always the client's, and never those of this process.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from reflectd import __version__
from reflectd.config import opting_out
from reflectd.corrections import inbox
from reflectd.hosts import Host
from reflectd.hosts.editor import host_of
from reflectd.menu import editors, first_page, first_paint, fzf_command
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.system.errors import ReflectdError
from reflectd.system.processes import MARK
from reflectd.text import failures

Env = Mapping[str, str]
_MOST_ARCHIVED = 1000


def asking_host(prompt: Path, env: Env) -> Host | None:
    """Git and others call $VISUAL too, and an agent's own window has no use for a menu."""
    if MARK in env:
        return None
    return host_of(prompt)


def context_for(host: Host, client_pid: int, cwd: str, env: Env) -> Context | None:
    """None where reflectd is not wanted."""
    asker = host.require_editor().asker(client_pid, cwd, env)
    if opting_out.is_excluded(asker.folder or cwd):
        return None
    if opting_out.visit_mark(asker.session).exists():
        return None
    project = projects.find(cwd, asker.folder)
    if opting_out.is_switched_off(project):
        return None
    if not Path(cwd).is_relative_to(project.root):
        cwd = asker.folder
    return Context(project, cwd, Caller(asker.session, client_pid, host.name), env)


def require_fzf(context: Context) -> None:
    if not editors.is_installed("fzf", context.cwd, context.env):
        raise ReflectdError("fzf is missing; install it with apt or brew to get the menu")


def answer(operation: str, request: bytes, env: Env) -> str:
    """In the daemon. `first_paint` has the format. The client meets a failure again, and tells."""
    try:
        return "\0".join(_reply(operation, os.fsdecode(request).split("\0"), env))
    except Exception as error:
        failures.explain(error)  # which logs a bug
        return first_paint.NO_PAGE


def _reply(operation: str, fields: list[str], env: Env) -> list[str]:
    if fields[:2] != [__version__, first_paint.own_side()] or not _has_our_settings(env):
        return [first_paint.NO_PAGE]
    pid, client_pid, columns, cwd, prompt = fields[2:]
    host = asking_host(Path(prompt), env)
    context = context_for(host, int(client_pid), cwd, env) if host else None
    if context is None:
        return _no_menu(cwd, env, is_prompt=host is not None)
    if operation == first_paint.SEARCH:
        return _search(context)
    require_fzf(context)
    page = first_page.page(context)
    socket = fzf_command.socket_of(int(pid))
    command = fzf_command.for_page(page, [], 0, int(columns), socket)
    return [first_paint.PAGE, socket, _own_editor(context), page.lines.decode(), *command]


def _no_menu(cwd: str, env: Env, *, is_prompt: bool) -> list[str]:
    editor, missing = editors.own(cwd, env)
    if missing:
        return [first_paint.NO_PAGE]
    return [first_paint.NO_MENU, "prompt" if is_prompt else "", json.dumps(editor)]


def _search(context: Context) -> list[str]:
    """A large archive is left to the client, for it would slow hooks and stay in memory here."""
    if any(shelf.has_archive(_MOST_ARCHIVED) for shelf in inbox.shelves(context.project)):
        return [first_paint.NO_PAGE]
    return [first_paint.PAGE, first_page.page(context).lines_to_search.decode()]


def _own_editor(context: Context) -> str:
    try:
        return json.dumps(editors.own(context.cwd, context.env).editor)
    except ReflectdError:
        return ""


def _has_our_settings(env: Env) -> bool:
    """Otherwise the client may exclude a folder that this process would not."""
    if any(env.get(name) != os.environ.get(name) for name in ("HOME", "XDG_CONFIG_HOME")):
        return False
    named = opting_out.named_folders()
    return not any("$" in entry.removeprefix("$HOME/") for entry in named.exclude + named.only)
