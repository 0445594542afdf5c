"""Claude Code's side of install and doctor: a plugin, and a few entries in settings.json."""

import errno
import json
import os
from itertools import zip_longest
from pathlib import Path
from typing import Any

from reflectd.hosts.claude import doctor, home, managed, plugin, sandbox, settings, settings_edit
from reflectd.hosts.claude.events import ECHO
from reflectd.hosts.setup import REINSTALL
from reflectd.system import paths
from reflectd.text.jsonread import list_at, object_at, read_json

AFTER_INSTALL = ""

folder = home.folder
location = plugin.path
is_installed = plugin.is_installed
install = settings_edit.install
uninstall = settings_edit.uninstall
refresh = plugin.refresh
examinations = doctor.examinations


def changes(folder: Path) -> list[str]:
    content = settings.load(folder)
    settings_edit.refuse_if_misshapen(folder, content)
    missing = settings.missing_rules(content)
    plugin.refuse_if_foreign(folder)
    half = (len(missing) + 1) // 2
    columns = zip_longest(missing[:half], missing[half:], fillvalue="")
    heading = (
        ["  These rules let the agent keep notes, propose rules and try checks unasked:"]
        if missing
        else []
    )
    return [
        f"This writes the plugin to {paths.shown(plugin.path(folder))}",
        f"and changes {paths.shown(settings.path(folder))}:",
        "  VISUAL makes Ctrl-G open the menu, with your own editor as its first row.",
        *heading,
        *(f"    {left:<34}{right}".rstrip() for left, right in columns),
        *_sandbox_changes(folder, content),
    ]


def _sandbox_changes(folder: Path, content: dict[str, Any]) -> list[str]:
    if sandbox.whole_data_folder(folder, content):
        return [
            "  The Bash sandbox may no longer write in all of the data folder, which holds",
            f"  programs, but only in {sandbox.spool_entry()}",
        ]
    if sandbox.names_the_spool(folder, content):
        return []
    return [f"  The Bash sandbox, if you use it, may write in {sandbox.spool_entry()}"]


def removals(folder: Path) -> list[str]:
    settings.load(folder)
    return [
        f"This removes the plugin, and reflectd's entries in {paths.shown(settings.path(folder))}"
    ]


def allows(folder: Path, command: str) -> bool:
    permissions = object_at(read_json(settings.path(folder)), ["permissions"])
    words = ["reflectd", *command.split()]
    openings = (" ".join(words[: count + 1]) for count in range(len(words)))
    wanted = ["Bash", *(f"Bash({opening}{end})" for opening in openings for end in (":*", " *"))]
    allow, ask, deny = (
        any(rule in wanted for rule in list_at(permissions, [kind]))
        for kind in ("allow", "ask", "deny")
    )
    return allow and not (ask or deny or managed.forbid_allow_rules())


def echo(folder: Path, word: str) -> tuple[list[str], str] | None:
    payload = json.dumps({"hook_event_name": ECHO, "session_id": word, "cwd": os.getcwd()})
    return (command, payload) if (command := plugin.registered_hook(folder)) else None


def sandbox_remedy(error: BaseException) -> str:
    """The Bash sandbox mounts folders read-only on Linux, and denies the write on macOS."""
    is_denied = isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EPERM)
    if not (is_denied and home.current_session()):
        return ""
    return f"if the Bash sandbox is on, the user has to {REINSTALL} in a terminal of their own"


def invocation(skill: str) -> str:
    return f"/reflectd:{skill}"


def known_folders(folder: Path) -> list[str]:
    return list(object_at(home.state(folder), ["projects"]))
