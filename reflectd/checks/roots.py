"""Which file of the project a path names, in whichever worktree."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from reflectd.store import worktrees
from reflectd.store.projects import Project


class Roots:
    def __init__(self, tops: Iterable[str | Path]) -> None:
        """`tops` is not read until a path is asked about."""
        self._given = tops
        self.names = lru_cache(maxsize=1024)(self._names)

    @cached_property
    def _tops(self) -> list[str]:
        # A worktree may lie inside the main checkout, so the deepest top comes first.
        real = {os.path.realpath(top).rstrip("/") + "/" for top in self._given}
        return sorted(real, key=len, reverse=True)

    def _names(self, path: str) -> list[str]:
        """From the project's root: where `path` leads and, if that differs, how it was written."""
        if "\0" in path:
            return []
        real = self._relative(os.path.realpath(path))
        if not real:
            return []
        written = self._relative(os.path.normpath(path))
        return [real, written] if written and written != real else [real]

    def _relative(self, path: str) -> str:
        for top in self._tops:
            if path.startswith(top):
                return path.removeprefix(top)
        return ""


def for_project(project: Project) -> Roots:
    def tops() -> Iterator[Path]:
        yield from (each.root for each in worktrees.listed(project.root))

    return Roots(tops())
