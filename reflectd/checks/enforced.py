"""The checks that are on, as the daemon holds them from one call to the next."""

import os
import time
from contextlib import suppress
from functools import lru_cache

from reflectd.checks import approvals, compiled, hooking
from reflectd.checks.book import Book
from reflectd.hosts.host import Tools
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError

_Listing = tuple[int, frozenset[tuple[str, int]]]
RECENT_SECONDS = 86400


def book(project: Project) -> Book | None:
    """None where no check is on."""
    listings = _listing(None), _listing(project)
    if not any(names for _, names in listings):
        return None
    return _load(Project(project.id, project.data), listings)


def tools(project: Project) -> Tools:
    """The calls that the project's own checks need a hook for."""
    return _tools(Project(project.id, project.data), _listing(project))


@lru_cache(maxsize=8)
def _tools(project: Project, listing: _Listing) -> Tools:
    """`listing` is there to be the cache's key."""
    return hooking.needed(project)


def _listing(whose: Project | None) -> _Listing:
    """An approval is replaced in one step, which changes its inode and the folder's time."""
    folder = approvals.folder(whose)
    try:
        with os.scandir(folder) as entries:
            names = frozenset((e.name, e.inode()) for e in entries if e.name.endswith(".json"))
        return folder.stat().st_mtime_ns, names
    except FileNotFoundError:
        return 0, frozenset()


@lru_cache(maxsize=8)
def _load(project: Project, listings: tuple[_Listing, _Listing]) -> Book:
    """`listings` is there to be the cache's key."""
    found = {}
    for whose in (project, None):
        for check_id in approvals.ids(whose):
            with suppress(ReflectdError, OSError):  # `status` names it, and the others hold
                _, approved = approvals.load(whose, check_id)
                compiled.compile_check(approved)
                found[check_id] = approved
    return Book(found, everywhere=set(approvals.ids(None)))


def note_failure(project: Project | None, cause: str) -> None:
    with suppress(OSError):
        files.write(approvals.home(project) / "failed", cause)


def last_failure(project: Project) -> tuple[float, str] | None:
    """How many seconds ago a call went through unjudged, and why, if that was within a day."""
    found = []
    for whose in (project, None):
        with suppress(FileNotFoundError):
            path = approvals.home(whose) / "failed"
            age = time.time() - path.stat().st_mtime
            if age < RECENT_SECONDS:
                found.append((age, path.read_text("utf-8", "replace")))
    return min(found, default=None)
