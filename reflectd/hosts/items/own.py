"""Files that are reflectd's alone. A mark tells them from a user's of the same name."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reflectd.hosts.instructions import text_of
from reflectd.system import files, paths

# It holds the path of the Python that wrote the folder, with ~ for the home folder.
_MARK = ".written-by-reflectd"


class OwnFolder(NamedTuple):
    """Each host has one. While it is there, reflectd counts as installed."""

    path: Path
    contents: Callable[[], dict[str, str]]
    """Texts by relative path. One that opens with #! is a program."""
    says: str
    check: str = ""

    def preview(self) -> list[str]:
        return [f"This writes {self.says} to {paths.shown(self.path)}"]

    def is_foreign(self) -> bool:
        return not is_marked(self.path) and any(self.path.glob("*"))

    def fault(self) -> str:
        if not is_marked(self.path):
            return "not installed"
        outdated = list(self._outdated())
        return f"{', '.join(outdated[:3])} missing or out of date" if outdated else ""

    def write(self) -> None:
        if not holds(self.path / _MARK, paths.shown(sys.executable)):
            files.write(self.path / _MARK, paths.shown(sys.executable), 0o644)
        for name, text in self._outdated().items():
            files.write(self.path / name, text, 0o644)
            if text.startswith("#!"):
                (self.path / name).chmod(0o755)

    def refresh(self) -> None:
        self.write()

    def delete(self) -> list[Path]:
        """Only files, which can be put back. Returns the folders that are left."""
        if not is_marked(self.path):
            return []
        top = self.path.resolve()
        folders = [top]
        for path in list(top.rglob("*")):
            if path.is_dir() and not path.is_symlink():
                folders.append(path)
            else:
                files.delete(path)
        return folders

    def _outdated(self) -> dict[str, str]:
        wanted = self.contents()
        return {name: text for name, text in wanted.items() if not holds(self.path / name, text)}


class OwnFile(NamedTuple):
    """One that the host reads from among the user's own. It is written only if it changes."""

    path: Path
    mark: str
    """A line that `text` has."""
    text: str
    says: str
    details: Sequence[str] = ()
    """Further lines for the preview."""
    check: str = ""
    after_upgrade: str | None = None
    """What a refresh makes of it, if anything. Unlike `text`, it grants the agent nothing new."""

    def preview(self) -> list[str]:
        below = (f"  {line}" for line in self.details)
        return [f"This writes {self.says} to {paths.shown(self.path)}", *below]

    def is_foreign(self) -> bool:
        found = text_of(self.path)
        return bool(found.strip()) and self.mark not in found

    def fault(self) -> str:
        return "" if holds(self.path, self.text) else f"{self.path} is missing or out of date"

    def write(self) -> None:
        if not holds(self.path, self.text):
            files.write(self.path, self.text, 0o644)

    def refresh(self) -> None:
        if self.after_upgrade is not None:
            self._replace(text=self.after_upgrade).write()

    def delete(self) -> list[Path]:
        if not self.is_foreign():
            files.delete(self.path)
        return []


def is_marked(folder: Path) -> bool:
    return (folder / _MARK).is_file()


def is_of_this_copy(folder: Path) -> bool:
    return paths.shown(text_of(folder / _MARK)) == paths.shown(sys.executable)


def holds(file: Path, wanted: str) -> bool:
    """By its bytes, for a crash can leave anything in it. A program must also be able to run."""
    if not file.is_file() or file.read_bytes() != wanted.encode():
        return False
    return not wanted.startswith("#!") or os.access(file, os.X_OK)
