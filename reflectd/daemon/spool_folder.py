"""Reading the spool, in which a sandboxed program may have put anything."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reflectd.hosts import spool
from reflectd.system import files
from reflectd.system.errors import ReflectdError

_STALE_SECONDS = 60


@contextmanager
def opened() -> Iterator[int]:
    """All goes through this descriptor, so that swapping the folder for a link leads nowhere."""
    if spool.folder().is_symlink():
        spool.folder().unlink()
    files.make_folder(spool.folder())
    folder = os.open(spool.folder(), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield folder
    finally:
        os.close(folder)


def requests(folder: int) -> list[str]:
    """Oldest first. Those over the limit are dropped."""
    names = sorted(filter(spool.session_of, os.listdir(folder)))
    for name in names[spool.MOST_REQUESTS :]:
        _discard(folder, name)
    return names[: spool.MOST_REQUESTS]


def take(folder: int, name: str) -> bytes | None:
    """Deletes the request before anyone can run it. None if its sender has taken it back."""
    try:
        content = _read(folder, name)
        os.unlink(name, dir_fd=folder)
    except FileNotFoundError:
        return None
    except (ReflectdError, OSError):
        _discard(folder, name)
        raise
    return content


def prune(folder: int) -> None:
    """Drops old answers, and what is no request. A young file may be one that is being written."""
    for name in os.listdir(folder):
        with suppress(FileNotFoundError):
            if not spool.session_of(name) and _is_stale(os.lstat(name, dir_fd=folder)):
                _discard(folder, name)
    for answer in spool.answers().glob("*"):
        with suppress(FileNotFoundError):
            if _is_stale(answer.stat()):
                answer.unlink()


def _read(folder: int, name: str) -> bytes:
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_size > spool.MOST_BYTES:
            raise ReflectdError("it is too large, or no plain file")
        return os.read(descriptor, spool.MOST_BYTES)
    finally:
        os.close(descriptor)


def _is_stale(status: os.stat_result) -> bool:
    return time.time() - status.st_ctime > _STALE_SECONDS


def _discard(folder: int, name: str) -> None:
    with suppress(OSError, RecursionError):
        if stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode):
            shutil.rmtree(name, dir_fd=folder)
        else:
            os.unlink(name, dir_fd=folder)
