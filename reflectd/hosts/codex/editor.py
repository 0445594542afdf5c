"""The file that holds Codex's input box while Ctrl-G's editor runs."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflectd.hosts.codex import env_file, open_sessions
from reflectd.hosts.host import Asker


def is_prompt(path: Path) -> bool:
    return path.parent.name == "editor" and path.name.startswith(".tmp") and path.suffix == ".md"


def preamble(content: str) -> str:
    return ""


def attachments(text: str) -> list[str]:
    return re.findall(r"\[Image #\d+\]", text)


def asker(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    return open_sessions.of_terminal(client_pid, cwd, env)


def visual(folder: Path) -> str:
    return env_file.their_visual(folder)
