"""Every question that reflectd asks git. None waits for ever, and none runs a repository's code.

Outside a repository, or without git, each has an empty answer.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from reflectd.system.errors import ReflectdError

_SECONDS = 5.0
_COMMAND = ("git", "-c", "core.fsmonitor=false")
_RUN_NOTHING = ("--no-ext-diff", "--no-textconv", "--no-show-signature")
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class Unanswered(ReflectdError):
    """git took too long, so the answer is unknown, which is not the same as empty."""


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """All the questions that this thread asks in the block share this time. With 0, none is put."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def first_commits(root: Path) -> list[str]:
    return _output(root, "rev-list", "--max-parents=0", "HEAD").split()


def files(root: Path, *pathspecs: str) -> list[str]:
    """Those that are tracked, or that `git add` would take."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return _names(_output(root, *listing, "--", *pathspecs))


def tracked(root: Path, folder: str) -> list[str]:
    return _names(_output(root, "ls-files", "-z", "--", folder))


def would_add(root: Path, name: str) -> bool:
    """Whether a file of that name, which need not exist, would show as untracked."""
    return _run(root, "check-ignore", "-q", "--", name).returncode == 1


def is_ignored(file: Path) -> bool:
    listing = ("--literal-pathspecs", "ls-files", "--others", "--ignored", "--exclude-standard")
    return bool(_output(file.parent, *listing, "--", file.name))


def exclude_file(root: Path) -> Path:
    """The list of ignored names that is this clone's alone."""
    return root / _output(root, "rev-parse", "--git-path", "info/exclude").rstrip("\n")


def authored_at(file: Path, line: int) -> int | None:
    """The time of the commit that wrote a line."""
    blame = _output(
        file.parent, "blame", "--no-textconv", "-p", f"-L{line},{line}", "--", file.name
    )
    for row in blame.splitlines():
        if row.startswith("author-time "):
            return int(row.split()[1])
    return None


def stashes(root: Path) -> list[str]:
    return _output(root, "stash", "list", "--format=%H").split()


def patches(root: Path, revisions: list[str], names: list[str]) -> str:
    """The lines that these commits added to these files and took out of them, the newest first."""
    log = ("--literal-pathspecs", "log", "--full-history", "--format=", "-U0", "--no-color")
    return _output(root, *log, *_RUN_NOTHING, *revisions, "--", *names)


def _names(listing: str) -> list[str]:
    return [name for name in listing.split("\0") if name]


def _output(folder: Path, *arguments: str) -> str:
    return os.fsdecode(_run(folder, *arguments).stdout)


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = [*_COMMAND, "-C", str(folder), *arguments]
    late = Unanswered(f"git did not answer in time in {folder}; try again")
    seconds = _seconds_left()
    if seconds <= 0:
        raise late
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise late from None
    except OSError:  # there is no git
        return subprocess.CompletedProcess(command, 127, b"", b"")


def _seconds_left() -> float:
    deadline = _deadline.get()
    if deadline is None:
        return _SECONDS
    return min(_SECONDS, deadline - time.monotonic())
