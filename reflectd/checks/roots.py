"""Which file of the project a path names, in whichever worktree."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from reflectd.store import worktrees
from reflectd.store.projects import Project


class File(NamedTuple):
    top: str
    """Of its worktree. Empty outside the project."""
    names: tuple[str, ...]
    """From there: where the path leads and, if that differs, how it was written."""


_LONGEST_PATH = 4096
_OUTSIDE = File("", ())


class Roots:
    def __init__(self, tops: Iterable[str | Path]) -> None:
        """`tops` is not read until a path is asked about."""
        self.file = lru_cache(maxsize=1024)(_Tops(tops).file)

    def top_of(self, folder: str) -> str:
        return self.file(os.path.join(folder, "")).top


class _Tops:
    def __init__(self, tops: Iterable[str | Path]) -> None:
        self._given = tops

    @cached_property
    def _tops(self) -> list[str]:
        # A worktree may lie inside the main checkout, so the deepest top comes first.
        real = {os.path.realpath(top).rstrip("/") + "/" for top in self._given}
        return sorted(real, key=len, reverse=True)

    def file(self, path: str) -> File:
        """A path that ends in a slash is a folder's, and so are its names."""
        if "\0" in path or len(path) > _LONGEST_PATH:
            return _OUTSIDE
        ending = "/" if path.endswith("/") else ""
        top, real = self._split(os.path.realpath(path) + ending)
        if not top:
            return _OUTSIDE
        _, written = self._split(os.path.normpath(path) + ending)
        return File(top, (real, written) if written and written != real else (real,))

    def _split(self, path: str) -> tuple[str, str]:
        for top in self._tops:
            if path.startswith(top):
                return top, path.removeprefix(top)
        return "", ""


def for_project(project: Project) -> Roots:
    def tops() -> Iterator[Path]:
        yield from worktrees.roots(project.root)

    return Roots(tops())
