"""The file that holds Claude Code's input box while Ctrl-G's editor runs."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflectd.hosts.claude import home
from reflectd.hosts.editor import Asker
from reflectd.system import paths

# With `externalEditorContext`, the last answer stands above the draft as comments.
_PREAMBLE = r"(?:#.*\n|\r?\n)*?# ─── Write your reply below this line.*\n?(?:\r?\n)?"
_ATTACHMENT = r"\[(?:Image|Pasted text) #\d+[^\]\n]*\]"


def is_prompt(path: Path) -> bool:
    return path.name.startswith("claude-prompt-")


def preamble(content: str) -> str:
    return match[0] if (match := re.match(_PREAMBLE, content)) else ""


def attachments(text: str) -> list[str]:
    return re.findall(_ATTACHMENT, text)


def asker(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    return Asker(*home.session_of_client(client_pid, env))


def replaced(env: Mapping[str, str]) -> tuple[str, str]:
    receipt = home.read_json(paths.receipt(home.folder(env)))
    return receipt.get("visual") or "", receipt.get("editor") or ""
