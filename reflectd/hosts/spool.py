"""The spool, through which a command in Claude Code's sandbox asks the daemon to save.

The sandbox can write in this one folder, and reach no socket. It can read the answers, which lie
outside. Any sandboxed program can write a request, so nothing in one is trusted.
"""

import json
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.system import paths
from reflectd.system.errors import ReflectdError

MOST_BYTES = 2**20
MOST_REQUESTS = 100
SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR"
_NAME = re.compile(r"\d{20}-[0-9a-f]{8}-(\w[\w-]{0,127})", re.ASCII)

Kind = Literal[
    "awaited",  # its sender waits for the answer
    "left",  # its sender has gone, so the user has to hear of a failure
    "refused",  # only the name of a command that did not run, for the user to hear of
]


class Request(NamedTuple):
    kind: Kind
    arguments: list[str]
    input: str
    cwd: str
    config_folder: str


class Answer(NamedTuple):
    status: int
    output: str
    errors: str


def folder() -> Path:
    return paths.data() / "spool"


def answers() -> Path:
    return paths.data() / "spool-answers"


def is_the_only_way() -> bool:
    """Whether this is an agent's command that can write in the spool, and not beside it."""
    if not os.environ.get(SESSION_VARIABLE):
        return False
    return os.access(folder(), os.W_OK) and not os.access(paths.data(), os.W_OK)


def request(kind: Kind, arguments: list[str], given: str = "") -> Request:
    return Request(kind, arguments, given, os.getcwd(), os.environ.get(FOLDER_VARIABLE, ""))


def new_name() -> str:
    """Names sort by age, and end in their session."""
    return f"{time.time_ns():020}-{os.urandom(4).hex()}-{os.environ[SESSION_VARIABLE]}"


def session_of(name: str) -> str:
    """Empty if that is no request's name."""
    match = _NAME.fullmatch(name)
    return match[1] if match else ""


def parse(content: bytes) -> Request:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case [
            "awaited" | "left" | "refused" as kind,
            list(words),
            str(given),
            str(cwd),
            str(config),
        ]:
            if all(isinstance(word, str) for word in words):
                return Request(kind, words, given, cwd, config)
    raise ReflectdError("it is not a request")


def environment(session: str, config_folder: str, own: Mapping[str, str]) -> dict[str, str]:
    """The daemon's `own`, as the shell of that session would have it."""
    env = {key: value for key, value in own.items() if key != FOLDER_VARIABLE}
    env[SESSION_VARIABLE] = session
    if config_folder:
        env[FOLDER_VARIABLE] = config_folder
    return env
