"""What is installed in Codex: skills, allow rules, hooks and the editor."""

import shutil
from functools import partial
from pathlib import Path

from reflectd.hosts.agents import Env
from reflectd.hosts.codex import env_file, home, hooks_file, own_files, sandbox, settings
from reflectd.hosts.items import Item, OwnFolder
from reflectd.system import processes

AFTER_INSTALL = "Codex will ask once to trust the hooks when it next starts. Until then none runs."


def items(folder: Path) -> list[Item]:
    contents = partial(own_files.contents, folder)
    return [
        OwnFolder(home.ours(folder), contents, says="the skills", check="skills"),
        sandbox.item(folder),
        hooks_file.item(folder),
        env_file.item(folder),
    ]


def program(env: Env, client_pid: int | None) -> str | None:
    running = processes.program_of(client_pid) if client_pid else None
    if running and running.name.startswith("codex") and running.exists():
        return str(running)
    return shutil.which("codex", path=env.get("PATH"))


def allows(folder: Path, command: str) -> bool:
    return command in sandbox.allowed(folder)


def invocation(skill: str) -> str:
    return f"$reflectd:{skill}"


def known_folders(folder: Path) -> list[str]:
    return list(settings.own(folder).get("projects") or ())
