"""What was last read from each seed's file, so that listing reads only the files that changed.

The files are the truth. An entry counts while its file's signature is the same, and an index that
is lost or cannot be written only costs time. Archived seeds have an index of their own, which
hooks never open.

Each line is [version, the folder's stamp before, its stamp after, {seed's id: entry or null}].
A writer appends a line, and a full listing puts one line in the place of all.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reflectd import __version__
from reflectd.store import formats
from reflectd.system import files, spares

Entry = list[Any]
"""The file's signature, and then a card's fields or the one line that says what is wrong."""
Entries = dict[str, Entry]


class Index:
    def __init__(self, path: Path, layout: str) -> None:
        self._path = path
        self._version = f"{__version__} {formats.CURRENT} {layout}"
        self._lines = self._bytes = 0
        self.entries: Entries = {}
        self.stamp = 0
        """While the folder has this stamp, no file has come that the index does not know."""

    def load(self) -> "Index":
        with suppress(OSError), self._path.open("rb", buffering=2**20) as file:
            for line in file:
                self._lines, self._bytes = self._lines + 1, self._bytes + len(line)
                with suppress(ValueError, TypeError, RecursionError):  # as a full disk leaves it
                    version, before, after, entries = json.loads(line)
                    if version == self._version:
                        self.entries.update(entries)
                        self.stamp = after if before == self.stamp else self.stamp
        self.entries = {name: entry for name, entry in self.entries.items() if entry}
        return self

    def append(self, before: int, after: int, entries: Mapping[str, Entry | None]) -> None:
        with suppress(OSError):
            files.append(self._path, self._line(before, after, entries))

    def replace(self, stamp: int, entries: Entries) -> None:
        """Takes no lock. If it fails to give way to a writer, the stamp shows that."""
        if self._lines <= 1 and (stamp, entries) == (self.stamp, self.entries):
            return
        spare = spares.name_beside(self._path)
        with suppress(OSError):
            files.append(spare, self._line(0, stamp, entries))
            if not self._path.exists() or self._path.stat().st_size == self._bytes:
                spare.replace(self._path)
        with suppress(OSError):
            spare.unlink()

    def _line(self, before: int, after: int, entries: object) -> str:
        return json.dumps([self._version, before, after, entries], separators=(",", ":")) + "\n"


def stamp_of(folder: Path) -> int:
    try:
        return folder.stat().st_ctime_ns
    except FileNotFoundError:
        return 0


def signature(status: os.stat_result) -> int:
    """Unlike the mtime, the ctime changes with every edit or copy, whatever made it."""
    return hash((status.st_ino, status.st_size, status.st_ctime_ns))
