"""The file that holds Codex's input box while Ctrl-G's editor runs."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflectd.hosts.codex import home
from reflectd.hosts.editor import Asker
from reflectd.system import paths
from reflectd.text.jsonread import read_json


def is_prompt(path: Path) -> bool:
    return path.parent.name == "editor" and path.name.startswith(".tmp") and path.suffix == ".md"


def preamble(content: str) -> str:
    return ""


def attachments(text: str) -> list[str]:
    return re.findall(r"\[Image #\d+\]", text)


def asker(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    from reflectd.hosts.codex import open_sessions  # every host's Ctrl-G loads this module

    return open_sessions.of_terminal(client_pid, cwd, env)


def replaced(env: Mapping[str, str]) -> tuple[str, str]:
    receipt = read_json(paths.receipt(home.folder(env)))
    return receipt.get("visual") or "", receipt.get("editor") or ""
