"""Tells hooks on which side of a container's wall this daemon runs, and since when it serves.

The file counts only while it is locked, so one that a killed daemon left misleads nobody.
hook.py reads it.
"""

import fcntl
import os
from contextlib import suppress

from reflectd import hook


class SideFile:
    """The daemon runs without it where the data folder is full or read-only."""

    def __init__(self) -> None:
        self._file: int | None = None
        with suppress(OSError):
            path = hook.data_folder() + hook.SIDE_FILE
            self._file = os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600)
            os.write(self._file, b" ".join(hook.own_side()))
            fcntl.flock(self._file, fcntl.LOCK_EX)

    def say_serving(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                os.write(self._file, b" " + hook.SERVING)

    def withdraw(self) -> None:
        if self._file is not None:
            fcntl.flock(self._file, fcntl.LOCK_UN)
