"""The values that the user has declared to be no secret. Each is a file named by a digest."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError, Suspected
from reflectd.text import display

Result = TypeVar("Result")
Ask = Callable[[str], bool]
"""Shows the user a value, and returns whether it is no secret. No flag or pipe may answer."""


def has(value: str) -> bool:
    return os.path.exists(_file(value))


def by_user(values: Sequence[str], ask: Ask) -> bool:
    """Whether the user cleared them all. The first no ends the questions."""
    for value in dict.fromkeys(values):
        if not ask(display.line(value, 400)):
            return False
        files.write(_file(value), "")
    return True


def asking(action: Callable[[], Result], ask: Ask) -> Result:
    """Runs `action` again once the user has cleared what it refused. No lock is held meanwhile."""
    while True:
        try:
            return action()
        except Suspected as refusal:
            if not by_user(refusal.values, ask):
                raise ReflectdError(str(refusal)) from None  # so that nobody asks again


def _file(value: str) -> Path:
    spelling = " ".join(value.split()).encode(errors="replace")
    return paths.data() / "not-secret" / hashlib.sha256(spelling).hexdigest()
