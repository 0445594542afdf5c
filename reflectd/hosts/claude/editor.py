"""The file that holds Claude Code's input box while Ctrl-G's editor runs."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflectd.hosts.claude import home, settings
from reflectd.hosts.host import Asker
from reflectd.text import jsonread

# With `externalEditorContext`, the last answer stands above the draft as comments.
_PREAMBLE = r"(?:#.*\n|\r?\n)*?# ─── Write your reply below this line.*\n?(?:\r?\n)?"
_ATTACHMENT = r"\[(?:Image|Pasted text) #\d+[^\]\n]*\]"


def is_prompt(path: Path) -> bool:
    return path.name.startswith("claude-prompt-")


def preamble(content: str) -> str:
    match = re.match(_PREAMBLE, content)
    return match[0] if match else ""


def attachments(text: str) -> list[str]:
    return re.findall(_ATTACHMENT, text)


def asker(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    return Asker(*home.session_of_client(client_pid, env))


def is_busy(client_pid: int, session: str, env: Mapping[str, str]) -> bool:
    return home.about_client(client_pid, env).get("status") == "busy"


def visual(folder: Path) -> str:
    found = jsonread.lookup(jsonread.read_json(settings.path(folder)), ["env", "VISUAL"])
    return found if isinstance(found, str) else ""
