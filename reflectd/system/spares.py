"""Where a file's next or last version waits, so that a killed writer leaves none in a repository.

A rename cannot leave its file system. So a repository's spares lie in the data folder where that
works, and else in its git folder. Any spare outside the data folder is noted there by a link.
Writers share a lock on those notes, and whoever gets it alone may remove what is left.
"""

import errno
import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from reflectd import hook

_SUFFIX = ".reflectd-tmp"
_LONGEST_WRITE_SECONDS = 3600


class Spare:
    """A free name from which a file can be renamed to `target`."""

    def __init__(self, target: Path) -> None:
        self.path = name_beside(target)
        self._lock: int | None = None
        if not self.path.is_relative_to(_data()):
            with suppress(OSError):  # a data folder that is full or missing stops no other write
                self._lock_the_folder()
            self.path = self._place(target.parent) / self.path.name
            self._note()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        if self._lock is not None:
            with suppress(OSError):
                (_folder() / self.path.name).unlink()
            os.close(self._lock)
            self._lock = None

    def _lock_the_folder(self) -> None:
        _folder().mkdir(mode=0o700, exist_ok=True)
        self._lock = os.open(_folder(), os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_SH)

    def _place(self, home: Path) -> Path:
        git = _git_folder(home)
        if git is None:
            return home
        places = [git] if self._lock is None else [_folder(), git]
        return next((place for place in places if _can_rename(place, home)), home)

    def _note(self) -> None:
        if self._lock is not None and self.path.parent != _folder():
            with suppress(OSError):
                os.symlink(self.path, _folder() / self.path.name)


def name_beside(path: Path) -> Path:
    return path.with_name(f".{os.urandom(6).hex()}{_SUFFIX}")


def sweep() -> None:
    """Removes what killed writers left of the user's files, unless a writer is at work."""
    with suppress(OSError):
        lock = os.open(_folder(), os.O_RDONLY)
        try:
            if os.listdir(lock):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for left in _folder().iterdir():
                    if left.is_symlink() and left.readlink().name == left.name:
                        left.readlink().unlink(missing_ok=True)
                    left.unlink()
        finally:
            os.close(lock)


def sweep_records() -> None:
    """Removes those of reflectd's own files, which take no lock, once they are surely left."""
    for left in _data().rglob(f".*{_SUFFIX}"):
        with suppress(OSError):
            age = time.time() - left.lstat().st_ctime
            if left.parent != _folder() and age > _LONGEST_WRITE_SECONDS:
                left.unlink()


def _data() -> Path:
    return Path(os.path.realpath(os.fsdecode(hook.data_folder())))


def _folder() -> Path:
    return _data() / "spares"


def _git_folder(folder: Path) -> Path | None:
    for root in (folder, *folder.parents):
        git = root / ".git"
        if os.path.isdir(git):
            return git
        if os.path.isfile(git):
            return root / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    return None


def _can_rename(source: Path, destination: Path) -> bool:
    if not os.access(source, os.W_OK) or source.stat().st_dev != destination.stat().st_dev:
        return False
    # Linux also refuses between two mounts of one disk, and says so before it looks for the file.
    absent = name_beside(source / "absent")
    try:
        absent.rename(destination / absent.name)
    except OSError as error:
        return error.errno == errno.ENOENT
    return False
