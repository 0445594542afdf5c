"""Codex's side of install and doctor: hooks, skills, allow rules and the editor."""

import errno
import json
import os
import shlex
import sys
from pathlib import Path

from reflectd.hosts.codex import (
    doctor,
    home,
    hooks_file,
    installation,
    own_files,
    sandbox,
    settings,
)
from reflectd.hosts.codex.events import ECHO
from reflectd.text import prompts

AFTER_INSTALL = "Codex will ask once to trust the hooks when it next starts. Until then none runs."

folder = home.folder
location = home.ours
is_installed = own_files.is_installed
changes = installation.changes
install = installation.install
removals = installation.removals
uninstall = installation.uninstall
refresh = own_files.refresh
examinations = doctor.examinations


def allows(folder: Path, command: str) -> bool:
    return command in sandbox.allowed(folder)


def echo(folder: Path, word: str) -> tuple[list[str], str] | None:
    payload = json.dumps({"hook_event_name": ECHO, "session_id": word, "cwd": os.getcwd()})
    return None if hooks_file.missing(folder) else ([str(hooks_file.script())], payload)


def sandbox_remedy(error: BaseException) -> str:
    """The sandbox mounts folders read-only on Linux. It denies a socket, and on macOS a write."""
    causes = (each.errno for each in (error, error.__context__) if isinstance(each, OSError))
    if "CODEX_SESSION_ID" not in os.environ or not {errno.EROFS, errno.EPERM} & set(causes):
        return ""
    if not allows(folder(), " ".join(sys.argv[1:3])):
        return prompts.render("prompts/codex-escalate")
    return prompts.render("prompts/codex-sandbox", program=shlex.quote(sandbox.program(folder())))


def invocation(skill: str) -> str:
    return f"$reflectd:{skill}"


def known_folders(folder: Path) -> list[str]:
    return list(settings.own(folder).get("projects") or ())
