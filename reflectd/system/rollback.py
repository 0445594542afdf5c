"""Changes to several files that stand or fall together.

A change takes effect at once, so the block reads what it wrote. The old file stays under a spare
name until the block ends, and renaming it back needs no room on the disk.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from reflectd.system.spares import Spare


class _Step:
    def __init__(self, path: Path, old: Spare | None) -> None:
        self.path = path
        self.old = old
        self.version = _version(path)

    def undo(self) -> None:
        if self.path.is_dir() and not self.old:
            self.path.rmdir()
        elif _version(self.path) != self.version:
            return  # someone else has written it since
        elif self.old:
            self.old.path.replace(self.path)
        else:
            self.path.unlink()


class _Move(_Step):
    def __init__(self, was: Path, path: Path) -> None:
        super().__init__(path, None)
        self._was = was

    def undo(self) -> None:
        if not os.path.lexists(self._was):
            self.path.rename(self._was)


_steps: ContextVar[list[_Step] | None] = ContextVar("steps", default=None)


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """If the block raises, this thread's writes, moves and deletions in it are undone.

    Blocks nest. Enter one after taking the locks, so that nobody builds on what is then undone.
    """
    outer = _steps.get()
    steps: list[_Step] = []
    token = _steps.set(steps)
    try:
        yield
    except BaseException:
        for step in reversed(steps):
            with suppress(OSError):
                step.undo()
            _discard(step.old)
        raise
    finally:
        _steps.reset(token)
    if outer is not None:
        outer += steps
    else:
        for step in steps:
            _discard(step.old)


def replace(path: Path, new: Path) -> None:
    steps = _steps.get()
    old = Spare(path) if steps is not None and path.is_file() else None
    try:
        if old:
            _duplicate(path, old.path)
        new.replace(path)
    except BaseException:
        _discard(old)
        raise
    if steps is not None:
        steps.append(_Step(path, old))


def remove(path: Path) -> None:
    steps = _steps.get()
    if steps is None or (path.is_dir() and not path.is_symlink()):
        path.unlink()
        return
    old = Spare(Path(os.path.realpath(path.parent), path.name))
    try:
        path.rename(old.path)
    except OSError:
        old.discard()
        raise
    steps.append(_Step(path, old))


def move(path: Path, new: Path) -> None:
    path.rename(new)
    if (steps := _steps.get()) is not None:
        steps.append(_Move(path, new))


def made(folder: Path) -> None:
    if (steps := _steps.get()) is not None:
        steps.append(_Step(folder, None))


def _duplicate(path: Path, spare: Path) -> None:
    try:
        os.link(path, spare)
    except OSError:  # FAT and the shared folders of virtual machines have no hard links
        shutil.copy2(path, spare)


def _discard(spare: Spare | None) -> None:
    if spare:
        spare.discard()


def _version(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = path.lstat()
        return status.st_mtime_ns, status.st_size
    return None
