"""The steps that switching a check and moving it have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reflectd.checks import approvals, catalog, drafts, hooking
from reflectd.checks.catalog import Check
from reflectd.store.projects import Project
from reflectd.system import files, rollback
from reflectd.system.errors import ReflectdError


@contextmanager
def changing() -> Iterator[list[Path]]:
    """All or nothing. Yields a list for the folders that go afterwards, if they are empty."""
    emptied: list[Path] = []
    with drafts.lock(), files.all_or_nothing():
        yield emptied
    files.remove_if_empty(emptied)


def require_no_link(file: Path) -> None:
    """For a check's file in a repository, where a clone could choose what is written."""
    if not file.resolve().is_relative_to(file.parents[2].resolve() / ".reflectd"):
        raise ReflectdError(f"{file.parent} is reached by a link; make it a plain folder")


def write_for_the_team(file: Path, text: str) -> None:
    for folder in (file.parents[1], file.parent):
        if not folder.is_dir():  # as the user's umask has it, and not private
            folder.mkdir()
            rollback.made(folder)
    files.write(file, text, 0o666)


def withdraw(project: Project, check: Check) -> list[Path]:
    """Takes its approval away, and the hook that only it needs. Returns emptied folders."""
    whose = catalog.owner(project, check.scope)
    files.delete(approvals.path_of(whose, check.id))
    return hooking.cut_back(whose)
