"""The folders that `projects.exclude` and `projects.only` name."""

import os
import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from reflectd.config import raw
from reflectd.config.model import Projects

_WILDCARD = re.compile(r"[*?[]")
_BETWEEN_FOLDERS = re.compile(r"\s*[,;:]\s*(?=[~/$])|\s+(?=[~/$])")


def require_valid(settings: dict[str, Any]) -> None:
    for key in ("exclude", "only"):
        table = settings["projects"]
        strays = [name for name in raw.flatten(settings) if name.rpartition(".")[2] == key]
        if not isinstance(table, dict) or len(table) > 2 or strays != [f"projects.{key}"]:
            raise raw.refusal("`exclude` and `only`, and nothing else, belong under [projects]")
        if not isinstance(table[key], list) or not all(isinstance(one, str) for one in table[key]):
            raise raw.refusal(f'projects.{key} should be a list of folders, such as ["~/clients"]')
        for written in table[key]:
            if not os.path.isabs(expanded(written)) or "\0" in written:
                raise raw.refusal(f"projects.{key} has {written!r}, which should begin with / or ~")


class Folders:
    """The entries of one setting. Each covers all below it, in any letter case."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._patterns = {
            pattern: entry
            for entry in entries
            for name in _names_in(entry)
            for pattern in (folded(name), folded(_real(name)))
        }

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def entry_for(self, path: str | Path) -> str:
        """The entry that covers this absolute path, if any. Links are not followed."""
        for pattern, entry in self._patterns.items():
            if _covers(pattern, folded(str(path))):
                return entry
        return ""

    def may_be_named_in(self, text: str) -> bool:
        """A quick test. From outside, a path into a folder has that folder's name in it."""
        names = (re.sub(r"\[.*?\]", "*", os.path.basename(one)) for one in self._patterns)
        plain = folded(text).replace("\\", "")
        return any(max(_WILDCARD.split(name), key=len) in plain for name in names)


def is_allowed_by(only: Iterable[str], folder: Path) -> bool:
    """Where `Work` and `work` are two folders, naming one does not let reflectd into both."""
    for name in (name for entry in only for name in _names_in(entry)):
        real = _real(name)
        if not os.path.isdir(real):
            if _covers(folded(real), folded(str(folder))):
                return True
        elif any(each.exists() and each.samefile(real) for each in (folder, *folder.parents)):
            return True
    return False


def mistakes(projects: Projects) -> list[str]:
    """A line for each entry that is probably not what the user meant."""
    found = []
    for key, entries in (("exclude", projects.exclude), ("only", projects.only)):
        for entry in entries:
            has = f"projects.{key} has {entry!r}"
            parts = _parts(entry)
            if len(parts) > 1:
                apart = ", ".join(f'"{part}"' for part in parts)
                found.append(f"{has}, which is read as several folders; write {apart}")
            elif not _is_there(_names_in(entry)[0]):
                found.append(f"{has}, which matches no folder{raw.REMEDY}")
    return found


def expanded(entry: str) -> str:
    return os.path.expanduser(os.path.expandvars(entry.strip()))


def folded(name: str) -> str:
    """A Mac tells neither cases apart, nor the two ways to write an accent."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", name).casefold()


def _parts(entry: str) -> list[str]:
    if os.path.isdir(expanded(entry)):
        return [entry]
    return _BETWEEN_FOLDERS.split(entry.strip())


def _names_in(entry: str) -> list[str]:
    names = (expanded(part).removesuffix("/**").removesuffix("/*") for part in _parts(entry))
    return [os.path.normpath(name or "/") for name in names]


def _covers(pattern: str, path: str) -> bool:
    top = pattern.rstrip("/") + "/"
    if f"{path}/".startswith(top):
        return True
    return bool(_WILDCARD.search(pattern)) and fnmatchcase(f"{path}/", f"{top}*")


def _real(name: str) -> str:
    """Through any links, even one whose name was typed in another case."""
    found = "/"
    for part in Path(name).parts[1:]:
        if not os.path.lexists(os.path.join(found, part)):
            twins = (child for child in _children(found) if folded(child) == folded(part))
            part = next(twins, part)
        found = os.path.join(found, part)
    return os.path.realpath(found)


def _is_there(name: str) -> bool:
    """A `*` may stand for several levels, so the search ends at the first."""
    real = Path(_real(name))
    for folder in (*reversed(real.parents), real):
        if not os.path.isdir(folder):
            pattern = folded(folder.name)
            return any(
                fnmatchcase(folded(child), pattern) and os.path.isdir(folder.parent / child)
                for child in _children(folder.parent)
            )
    return True


def _children(folder: str | Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
