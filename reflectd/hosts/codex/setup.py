"""Codex's side of install and doctor: hooks, skills, allow rules and the editor."""

import json
import os
from pathlib import Path

from reflectd.hosts.codex import (
    doctor,
    hindrances,
    home,
    hooks_file,
    installation,
    own_files,
    sandbox,
    settings,
)
from reflectd.hosts.codex.events import ECHO

AFTER_INSTALL = "Codex will ask once to trust the hooks when it next starts. Until then none runs."

folder = home.folder
location = home.ours
is_installed = own_files.is_installed
changes = installation.changes
install = installation.install
removals = installation.removals
uninstall = installation.uninstall
refresh = installation.refresh
examinations = doctor.examinations
sandbox_remedy = hindrances.remedy


def allows(folder: Path, command: str) -> bool:
    return command in sandbox.allowed(folder)


def echo(folder: Path, word: str) -> tuple[list[str], str] | None:
    payload = json.dumps({"hook_event_name": ECHO, "session_id": word, "cwd": os.getcwd()})
    return None if hooks_file.missing(folder) else ([str(hooks_file.script())], payload)


def invocation(skill: str) -> str:
    return f"$reflectd:{skill}"


def known_folders(folder: Path) -> list[str]:
    return list(settings.own(folder).get("projects") or ())
