"""A repository's worktrees, read from git's own files, because hooks cannot wait for git."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAIN = "main"


class Worktree(NamedTuple):
    key: str
    """It survives a move, and a later worktree of the same name has another."""
    root: Path
    branch: str
    """A ref or a commit. Empty outside git."""
    reflog_size: int | None
    """It grows whenever git moves HEAD, or resets the files to it. None where no log is kept."""

    @property
    def is_in_git(self) -> bool:
        return bool(self.branch)


def listed(root: Path) -> list[Worktree]:
    """All that are on disk, the one at `root` first."""
    git = _git_folder(root)
    common = _common_folder(git)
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
    found = {worktree.root for worktree in listed(root)}
    for pointer in _common_folder(_git_folder(root)).glob("worktrees/*/gitdir"):
        found.add(Path(os.path.realpath(pointer.parent / _line(pointer))).parent)
    return found


def main_root(root: Path) -> Path:
    common = _common_folder(_git_folder(root))
    return common.parent if common.name == ".git" else root


def _worktree(git: Path, root: Path) -> Worktree:
    key = MAIN
    with suppress(OSError):  # git writes this file once, and only for a linked worktree
        key = f"{git.name} {(git / 'commondir').stat().st_mtime_ns}"
    return Worktree(key, root, _line(git / "HEAD").removeprefix("ref: "), _reflog_size(git))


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
