"""Whether git ignores a file, read from git's own files, because hooks cannot wait for git."""

import mmap
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from reflectd.checks import globs
from reflectd.store import worktrees

_Rules = Callable[[str], bool | None]
"""True for a name that they ignore, False for one that they take back, and else None."""
_EXCLUDES_FILE = re.compile(r'(?im)^\s*excludesfile\s*=\s*"?([^"\n]*[^"\s])')
_MOST_BYTES = 2**18
_MOST_NAMES = 50
_DEEPEST = 40


class Ignored:
    """Serves one reply or one past session. It looks at each of git's files once."""

    def __init__(self) -> None:
        self.has = lru_cache(maxsize=1024)(_Lists().has)


class _Lists:
    def __init__(self) -> None:
        self._rules_in: dict[str, _Rules | None] = {}
        self._standing: dict[str, list[str]] = {}

    def has(self, top: str, name: str) -> bool:
        # Nothing in an ignored folder can be taken back, so the folders are asked about first.
        ends = [slash.end() for slash in re.finditer("/(?=.)", name)]
        parts = [*(name[:end] for end in ends), name][:_DEEPEST]
        return any(self._matches(top, part) for part in parts) and not _is_tracked(top, name)

    def _matches(self, top: str, name: str) -> bool:
        for folder, path in self._lists(top, name):
            if path not in self._rules_in:
                self._rules_in[path] = _rules(path)
            rules = self._rules_in[path]
            if rules and (verdict := rules(name.removeprefix(folder))) is not None:
                return verdict
        return False

    def _lists(self, top: str, name: str) -> Iterator[tuple[str, str]]:
        """The strongest first, each with the folder that its names start from."""
        ends = [0, *(slash.end() for slash in re.finditer("/(?=.)", name))]
        for end in reversed(ends):
            yield name[:end], f"{top}{name[:end]}.gitignore"
        if top not in self._standing:
            self._standing[top] = _standing_lists(Path(top))
        for path in self._standing[top]:
            yield "", path


def _standing_lists(top: Path) -> list[str]:
    """The clone's own list, and the user's."""
    _, common = worktrees.git_folders(top)
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    users = f"{home}/git/ignore"
    for config in (f"{home}/git/config", os.path.expanduser("~/.gitconfig"), f"{common}/config"):
        for named in _EXCLUDES_FILE.findall(_text(config)):
            users = os.path.expanduser(named)
    return [str(worktrees.exclude_file(top)), users]


def _text(path: str) -> str:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return ""
        return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError:
        return ""


@lru_cache(maxsize=32)
def _read(path: str, version: tuple[int, int, int]) -> str:
    """`version` is there to be the cache's key."""
    with open(path, "rb") as file:
        return file.read(_MOST_BYTES).decode("utf-8-sig", "replace")


def _rules(path: str) -> _Rules | None:
    text = _text(path)
    return _compiled(text) if text else None


@lru_cache(maxsize=32)
def _compiled(text: str) -> _Rules | None:
    from pathspec import GitIgnoreSpec  # slow to load, and only a check on edits needs it

    patterns: list[Any] = []
    for line in text.splitlines():
        with suppress(ValueError, re.error):  # git passes over such a line too
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    if all(pattern.include is None for pattern in patterns):
        return None
    spec = GitIgnoreSpec(patterns, backend=globs.backend_for(text.splitlines()))
    return lru_cache(maxsize=256)(lambda name: spec.check_file(name).include)


def tracked_under(top: str, folder: str) -> list[str]:
    """The first of its files."""
    return _in_index(top, re.escape(os.fsencode(folder)) + rb"/[^\0]+")


def _is_tracked(top: str, name: str) -> bool:
    return bool(_in_index(top, re.escape(os.fsencode(name.removesuffix("/")))))


def _in_index(top: str, pattern: bytes) -> list[str]:
    """An entry of the index ends in the length of its name, the name and a zero."""
    git, _ = worktrees.git_folders(Path(top))
    names: list[str] = []
    with suppress(OSError, ValueError), (git / "index").open("rb") as file:
        index = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for found in re.finditer(pattern + rb"(?=\0)", index):
            if index[found.start() - 2 : found.start()] == len(found[0][:4095]).to_bytes(2):
                names.append(os.fsdecode(found[0]))
            if len(names) == _MOST_NAMES:
                break
    return names
