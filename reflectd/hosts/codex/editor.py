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
    found = home.transcripts_of(home.folder(env), session) if session else []
    if not found:
        return False
    with found[-1].open("rb") as transcript:
        transcript.seek(max(0, found[-1].stat().st_size - _TAIL_BYTES))
        marks = re.findall(
            rb'"type":"(task_started|task_complete|turn_aborted)"', transcript.read()
        )
    # A long turn has pushed its start out of the tail. A session without a turn has no file.
    return marks[-1:] in ([], [b"task_started"])


def visual(folder: Path) -> str:
    return env_file.their_visual(folder)
