"""Reading, locking and writing files so that a crash or a full disk loses nothing."""

import fcntl
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reflectd.system import limits, rollback
from reflectd.system.errors import NotWritten, ReflectdError
from reflectd.system.rollback import all_or_nothing as all_or_nothing
from reflectd.system.spares import Spare


def make_folder(folder: Path) -> None:
    """Like `mkdir -p`, but every new level is private."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        rollback.made(folder)


def decode(content: bytes, name: object) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ReflectdError(f"{name}, line {line}: not UTF-8; save it as UTF-8") from None


def read_exact(path: Path) -> str:
    """A user's file with its BOM and line ends, for editing. A missing one is empty."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        return ""
    if len(content) > limits.FILE_BYTES:
        raise ReflectdError(f"{path} is over the limit of {limits.FILE_BYTES:,} bytes")
    if b"\0" in content:
        raise ReflectdError(f"{path} is not UTF-8 text; save it as UTF-8")
    return decode(content, path)


def read(path: Path) -> str:
    """A user's file as plain text, however their editor saved it."""
    return plain(read_exact(path))


def plain(text: str) -> str:
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def write(path: Path, text: str, mode: int = 0o600) -> None:
    """Replaces the file that `path` leads to in one step. `mode` is for a new file."""
    target = Path(os.path.realpath(path))
    try:
        make_folder(target.parent)
        _replace(target, text.encode(), mode)
    except OSError as error:
        raise NotWritten("write", path, error) from None
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _replace(target: Path, content: bytes, mode: int) -> None:
    spare = Spare(target)
    try:
        with open(os.open(spare.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if (home := target.parent.stat()).st_mode & stat.S_ISGID:
                with suppress(PermissionError):  # a shared folder gives its files its group
                    os.fchown(file.fileno(), -1, home.st_gid)
            if target.exists():
                os.fchmod(file.fileno(), target.stat().st_mode & 0o7777)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        rollback.replace(target, spare.path)
    finally:
        spare.discard()


def move(path: Path, new: Path) -> None:
    """Within one file system, to a name that is free."""
    try:
        make_folder(new.parent)
        rollback.move(path, new)
    except OSError as error:
        raise NotWritten("move", path, error) from None


def delete(path: Path) -> None:
    """A file or a link, if it is there."""
    try:
        rollback.remove(path)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise NotWritten("delete", path, error) from None


def append(path: Path, text: str) -> None:
    """For logs."""
    make_folder(path.parent)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
        file.write(text.encode(errors="replace"))


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Excludes other processes and threads. The kernel releases it if the holder dies.

    `path` is a file of its own, which is made if need be, or a folder.
    """
    make_folder(path.parent)
    # Reading is enough for a lock, except on NFS. So a read-only folder's locks still work.
    only_reads = path.is_dir() or (path.exists() and not os.access(path, os.W_OK))
    descriptor = os.open(path, os.O_RDONLY if only_reads else os.O_CREAT | os.O_WRONLY, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def remove_if_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
