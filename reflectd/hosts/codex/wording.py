"""Text that was written for any host, as it has to read in Codex."""

import re
from pathlib import Path

from reflectd.hosts.codex import sandbox

# The word is also the product's name. It is a command where it opens a span of code, or where
# a group of commands follows it.
_COMMAND = re.compile(
    r"(?<=`)reflectd(?= [a-z-])"
    r"|(?<![\w/.-])reflectd(?= (?:seed|rule|check|task) (?![0-9a-f]{6})[a-z])"
)


def for_user(text: str) -> str:
    return re.sub(r"(?<![\w/.])/reflectd:(?=[a-z])", "$reflectd:", text)


def for_model(text: str, folder: Path) -> str:
    program = sandbox.program(folder)
    return _COMMAND.sub(lambda _: program, for_user(text))


def note(text: str, folder: Path) -> str:
    """Its lists hold the user's rules and learnings, which stay as they are.

    That also bounds how much a note can grow, and Codex cuts one of over 10,000 characters.
    """
    lines = text.split("\n")
    return "\n".join(line if line.startswith("- ") else for_model(line, folder) for line in lines)
