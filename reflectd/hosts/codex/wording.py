"""Text that was written for any host, as it has to read in Codex."""

import re
import shlex
from pathlib import Path

from reflectd.hosts.codex import sandbox

_COMMAND = re.compile(r"(?<![\w/.-])reflectd(?= (?:seed|rule|check|task) [a-z])")


def for_user(text: str) -> str:
    return re.sub(r"(?<![\w/.])/reflectd:(?=[a-z])", "$reflectd:", text)


def for_model(text: str, folder: Path) -> str:
    program = shlex.quote(sandbox.program(folder))
    return _COMMAND.sub(lambda _: program, for_user(text))
