"""Reading a folder of open seeds. The daemon parses a file again only after it has changed."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from reflectd.seeds.record import Seed
from reflectd.system.errors import ReflectdError

S = TypeVar("S", bound=Seed)
_REMEMBERED_FOLDERS = 16


class _Version(NamedTuple):
    name: str
    inode: int
    size: int
    changed: int
    """Unlike the mtime, the ctime changes with every edit or copy, whatever made it."""


def remembered(record: type[S], folder: Path, problems: list[str] | None) -> list[S]:
    """A file that does not parse is skipped, left as it is and named in `problems`."""
    memory = _memory(folder)
    current: dict[_Version, S] = {}
    for version in _versions(folder):
        try:
            current[version] = memory.get(version) or record.load(folder / version.name)
        except FileNotFoundError:
            continue
        except (ReflectdError, OSError) as error:
            if problems is not None:
                problems.append(str(error))
    memory.clear()
    memory.update(current)
    return list(current.values())


@lru_cache(maxsize=_REMEMBERED_FOLDERS)
def _memory(folder: Path) -> dict[_Version, Any]:
    return {}


def _versions(folder: Path) -> list[_Version]:
    found = []
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".json") and not entry.name.startswith("."):
                with suppress(OSError):
                    now = entry.stat()
                    found.append(_Version(entry.name, now.st_ino, now.st_size, now.st_ctime_ns))
    return found
