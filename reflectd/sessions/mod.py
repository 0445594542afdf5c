"""The bell of a client's mod: a file that the mod reads, so that it asks only when there is news.

It goes by the client's process, and holds the session and a word that changes with each ring.
A client that has one runs the mod.
"""

import os
from contextlib import suppress
from pathlib import Path

from reflectd.system import paths, processes

_PREFIX = "mod-"


def bell(client_pid: int) -> Path:
    return paths.runtime() / f"{_PREFIX}{client_pid}"


def runs_in(client_pid: int | None) -> bool:
    return client_pid is not None and bell(client_pid).exists()


def hang_bell(client_pid: int, session: str) -> str:
    """Returns what it holds."""
    path = bell(client_pid)
    if not path.exists() or _session_of(path) != session:
        _ring(path, session)
    return path.read_text()


def ring(client_pid: int | None, session: str) -> None:
    """A session that was resumed has another process."""
    for path in paths.runtime().glob(f"{_PREFIX}[0-9]*"):
        with suppress(OSError):  # pruned meanwhile
            its_session = _session_of(path)
            if _pid_of(path) == client_pid or its_session == session:
                _ring(path, its_session)


def prune() -> None:
    for path in paths.runtime().glob(f"{_PREFIX}[0-9]*"):
        if not processes.is_running(_pid_of(path)):
            path.unlink(missing_ok=True)


def _ring(path: Path, session: str) -> None:
    """In one step, and with no sync, which a file in memory does not need."""
    word = os.urandom(8).hex()
    fresh = path.with_name(f"ring-{word}")
    fresh.write_text(f"{session} {word}")
    fresh.replace(path)


def _session_of(path: Path) -> str:
    return path.read_text().partition(" ")[0]


def _pid_of(path: Path) -> int:
    return int(path.name.removeprefix(_PREFIX))
