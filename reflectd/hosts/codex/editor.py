"""The file that holds Codex's input box while Ctrl-G's editor runs."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflectd.hosts.codex import env_file, home, open_sessions
from reflectd.hosts.host import Asker

_TAIL_BYTES = 2**20


def is_prompt(path: Path) -> bool:
    return path.parent.name == "editor" and path.name.startswith(".tmp") and path.suffix == ".md"


def preamble(content: str) -> str:
    return ""


def attachments(text: str) -> list[str]:
    return re.findall(r"\[Image #\d+\]", text)


def asker(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    return open_sessions.of_terminal(client_pid, cwd, env)


def is_busy(client_pid: int, session: str, env: Mapping[str, str]) -> bool:
    """Where the terminal's session cannot be told, it may be any of the open ones."""
    folder = home.folder(env)
    sessions = [session] if session else [each.session for each in open_sessions.listed(folder)]
    return any(
        _is_in_a_turn(path) for each in sessions for path in home.transcripts_of(folder, each)
    )


def _is_in_a_turn(transcript: Path) -> bool:
    with transcript.open("rb") as file:
        file.seek(max(0, transcript.stat().st_size - _TAIL_BYTES))
        marks = re.findall(rb'"type":"(task_started|task_complete|turn_aborted)"', file.read())
    return marks[-1:] in ([], [b"task_started"])  # a long turn pushes its start out of the tail


def visual(folder: Path) -> str:
    return env_file.their_visual(folder)
