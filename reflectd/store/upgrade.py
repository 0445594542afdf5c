"""Bringing the data folder up to date once, so that everything else sees one layout.

What changes within a record is left to `formats`, which needs no room on the disk. So rules and
checks hold even where this fails.
"""

import contextvars
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reflectd.store import formats, old_layout, old_workspaces, projects
from reflectd.store.projects import Project
from reflectd.system import daemon_client, files, hurry, paths
from reflectd.system.errors import ReflectdError

_MOST_FOR_A_HOOK = 100
_holds_a_lock = contextvars.ContextVar("holds_a_lock", default=False)


def ensure(project: Project) -> None:
    """Call it before reading seeds, proposals or bookmarks. It costs a few `stat`s."""
    if _holds_a_lock.get() or not _is_due(project.data):
        return
    if hurry.is_on() and old_layout.count_seeds(project.data) > _MOST_FOR_A_HOOK:
        raise ReflectdError("this project's seeds are being upgraded; try again in a moment")
    run(project)


def ensure_all() -> list[str]:
    """So that no hook has to wait. Returns a line for each project that could not be upgraded."""
    problems = []
    for project in projects.known():
        try:
            ensure(project)
            if successor := old_workspaces.successor(project):
                ensure(successor)
                old_workspaces.join(project, successor)
        except ReflectdError as error:
            problems.append(str(error))
    return problems


def run(project: Project) -> None:
    """All of it or nothing. In a context of its own, so that a caller's failure cannot undo it."""
    try:
        contextvars.Context().run(_rearrange, project.data)
    except OSError as error:
        if not old_layout.count_seeds(project.data):
            return  # so a read-only folder is no obstacle to a project that has none
        raise ReflectdError(
            f"the seeds in {project.data} are from an earlier release, and could not be upgraded "
            f"({error}); nothing was changed, so free some space or make the folder writable"
        ) from None


@contextmanager
def held_off(lock: Path) -> Iterator[None]:
    """Takes one of the locks that an upgrade needs."""
    token = _holds_a_lock.set(True)
    try:
        with files.lock(lock):
            yield
    finally:
        _holds_a_lock.reset(token)


def retire_old_daemon() -> None:
    """Before a command writes. An earlier release's daemon would fail its jobs on new records.

    Those jobs go on meanwhile, and the next daemon delivers them.
    """
    if not _is_marked(paths.data()) and daemon_client.pid() and daemon_client.answers():
        daemon_client.start()


def mark_daemon() -> None:
    with suppress(OSError):
        if not _is_marked(paths.data()):
            _mark(paths.data())


def _rearrange(data: Path) -> None:
    with files.lock(data / "proposals.lock"), files.lock(data / "seeds.lock"):
        with files.all_or_nothing():
            old_layout.rearrange(data)
        with suppress(OSError):  # without the mark, the next call looks again
            _mark(data)
        with suppress(OSError):
            (data / old_layout.INDEX).rmdir()


def _is_due(data: Path) -> bool:
    """A process of an earlier release may have written here since the last time."""
    if not _is_marked(data):
        return data.is_dir()
    marked = (data / "format").stat().st_mtime_ns
    for name in (old_layout.OFFERS, old_layout.INDEX):
        with suppress(FileNotFoundError):
            if (data / name).stat().st_ctime_ns > marked:
                return True
    return False


def _is_marked(folder: Path) -> bool:
    try:
        return int((folder / "format").read_text()) >= formats.CURRENT
    except (OSError, ValueError):
        return False


def _mark(folder: Path) -> None:
    files.write(folder / "format", f"{formats.CURRENT}\n")
