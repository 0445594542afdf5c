"""A repository's worktrees, read from git's own files, because hooks cannot wait for git."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from reflectd.store import jj

MAIN = "main"
# The reflog's entries for which git writes no file in the worktree.
_QUIET = (b"commit: ", b"commit (amend): ", b"commit (initial): ", b"Branch: renamed ")
# Those of `git stash push`. `git stash store` writes no file either.
_STASHES = ("WIP on ", "On ")


@dataclass(frozen=True)
class Mark:
    """How far git's logs went at some moment."""

    reflog_size: int | None
    """It grows whenever git moves HEAD, or resets the files to it. None where no log is kept."""
    stash: str = ""
    """The newest one. A stash of named files leaves no other trace."""
    time: int = 0
    """For a moment at which the size was not noted. Older entries do not count."""


class _Entry(NamedTuple):
    head: str
    time: int
    is_quiet: bool


class Worktree(NamedTuple):
    key: str
    """It survives a move, and a later worktree of the same name has another."""
    root: Path
    git_folder: Path
    branch: str
    """A ref or a commit. Empty outside git."""
    mark: Mark
    applied: str
    """The tree that git merged into the files, as `stash apply` does, if that was its last act."""
    is_jj: bool = False
    """It has no `.git`, so git knows nothing of its files."""

    @property
    def is_in_git(self) -> bool:
        return bool(self.branch)

    def has_stashed_since(self, mark: Mark) -> bool:
        return self.mark.stash not in ("", mark.stash)

    def is_untouched_since(self, mark: Mark) -> bool:
        """Whether git has at most made commits, so that any change to a file was a person's."""
        entries = self._entries_since(mark)
        return entries is not None and all(entry.is_quiet for entry in entries)

    def commits_since(self, mark: Mark) -> list[str]:
        """Those that were made here before git next wrote any file."""
        entries = self._entries_since(mark) or []
        return [entry.head for entry in takewhile(lambda entry: entry.is_quiet, entries)]

    def _entries_since(self, mark: Mark) -> list[_Entry] | None:
        """None where the reflog cannot tell all that git has done."""
        size = self.mark.reflog_size
        if mark.reflog_size is None or size is None or size < mark.reflog_size:
            return None
        if self.has_stashed_since(mark):
            return None
        if size == mark.reflog_size:
            return []
        try:
            with (self.git_folder / "logs/HEAD").open("rb") as log:
                log.seek(mark.reflog_size)
                entries = [_entry(row) for row in log]
        except (OSError, ValueError):
            return None
        return [entry for entry in entries if entry.time >= mark.time]


def listed(root: Path) -> list[Worktree]:
    """All that are on disk, the one at `root` first."""
    checkout = _git_checkout(root)
    found = _of_git(checkout) if checkout else []
    found += map(_of_jj, _workspaces(root))
    return sorted(found, key=lambda each: each.root != root)


def _git_checkout(root: Path) -> Path | None:
    """Where git can be asked about the repository. For a jj workspace, that is elsewhere."""
    store = jj.in_place_of_git(root)
    if store is None:
        return root
    return store.parent if store.name == ".git" else None


def _workspaces(root: Path) -> list[Path]:
    return jj.workspaces(main_root(root))


def _of_jj(root: Path) -> Worktree:
    return Worktree(jj.name_of(root) or MAIN, root, root / ".jj", "", Mark(None), "", is_jj=True)


def _of_git(root: Path) -> list[Worktree]:
    git, common = git_folders(root)
    found = {git: _worktree(git, root)}
    if common.name == ".git":
        found.setdefault(common, _worktree(common, common.parent))
    for pointer in common.glob("worktrees/*/gitdir"):
        link = Path(os.path.realpath(pointer.parent / _line(pointer)))
        if os.path.isfile(link):
            found.setdefault(pointer.parent, _worktree(pointer.parent, link.parent))
    return list(found.values())


def roots(root: Path) -> set[Path]:
    """With those that were deleted and that git has yet to prune."""
    _, common = git_folders(_git_checkout(root) or root)
    found = {root, common.parent} if common.name == ".git" else {root}
    found.update(_workspaces(root))
    if os.path.isdir(f"{common}/worktrees"):
        for pointer in common.glob("worktrees/*/gitdir"):
            found.add(Path(os.path.realpath(pointer.parent / _line(pointer))).parent)
    return found


def main_root(root: Path) -> Path:
    """As git and the clients see it, to whom a jj workspace is a plain folder."""
    _, common = git_folders(root)
    return common.parent if common.name == ".git" else root


def branch_of(root: Path) -> str:
    """Its short name. Empty outside git, and where HEAD is on no branch."""
    git, _ = git_folders(root)
    head = _line(git / "HEAD")
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""


def exclude_file(root: Path) -> Path:
    """The list of ignored names that is this clone's alone. jj reads it too."""
    common = jj.in_place_of_git(root) or git_folders(root)[1]
    return common / "info/exclude"


def git_folders(root: Path) -> tuple[Path, Path]:
    """The worktree's own, and the one that all of them share."""
    try:
        status = os.stat(f"{root}/.git")
    except OSError:
        return _git_folders(root, None)
    return _git_folders(root, (status.st_ino, status.st_ctime_ns))


@lru_cache(maxsize=32)
def _git_folders(root: Path, version: tuple[int, int] | None) -> tuple[Path, Path]:
    """`version` is there to be the cache's key."""
    git = _git_folder(root)
    return git, _common_folder(git)


def _worktree(git: Path, root: Path) -> Worktree:
    key = MAIN
    with suppress(OSError):  # git writes this file once, and only for a linked worktree
        key = f"{git.name} {(git / 'commondir').stat().st_mtime_ns}"
    branch = _line(git / "HEAD").removeprefix("ref: ")
    stash_log = _common_folder(git) / "logs/refs/stash"
    mark = Mark(_reflog_size(git), _newest_stash(stash_log))
    return Worktree(key, root, git, branch, mark, _applied(git, stash_log))


def _entry(row: bytes) -> _Entry:
    """A row is `OLD NEW NAME <EMAIL> TIME ZONE`, a tab and a message."""
    head, _, message = row.partition(b"\t")
    _old, new, *_, moment, _zone = head.split()
    return _Entry(new.decode(), int(moment), message.startswith(_QUIET))


def _newest_stash(log: Path) -> str:
    for entry in reversed(_line(log).split("\n")):
        head, _, message = entry.partition("\t")
        if message.startswith(_STASHES):
            return head.split()[1]
    return ""


def _applied(git: Path, stash_log: Path) -> str:
    result = git / "AUTO_MERGE"
    logged = _written_at(git / "logs/HEAD")
    if logged and _written_at(result) >= max(logged, _written_at(stash_log)):
        return _line(result)
    return ""


def _written_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _reflog_size(git: Path) -> int | None:
    try:
        return (git / "logs/HEAD").stat().st_size
    except OSError:
        is_unused = not os.path.exists(git / "index")  # the first commit will start the log
        return 0 if is_unused else None


def _git_folder(root: Path) -> Path:
    pointer = _line(root / ".git").removeprefix("gitdir:").strip()
    return Path(os.path.realpath(root / (pointer or ".git")))


def _common_folder(git: Path) -> Path:
    return Path(os.path.realpath(git / _line(git / "commondir")))


def _line(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""
