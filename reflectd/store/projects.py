"""Which project a folder belongs to."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


class Project(NamedTuple):
    id: str
    root: Path
    """The top of this worktree or, outside git, the working folder."""
    worktree: str = ""
    """git's name for a linked worktree."""

    @property
    def data(self) -> Path:
        return paths.data() / "projects" / self.id

    @property
    def branch(self) -> str:
        """Empty outside git."""
        head = _git_folder(self.root) / "HEAD"
        return head.read_text(errors="replace").strip() if head.is_file() else ""

    def folders(self) -> set[Path]:
        """The top of each of its worktrees."""
        import subprocess  # slow to import, and the menu has no use for it

        if not (self.root / ".git").exists():
            return {self.root}
        command = ["git", "-C", str(self.root), "worktree", "list", "--porcelain"]
        listed = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        return {self.root} | {Path(row[9:]) for row in listed if row.startswith("worktree ")}

    def inside(self, path: str | Path) -> Path | None:
        """Where `path` really leads, unless that is out of the project."""
        real = Path(os.path.realpath(self.root / path))
        return real if real.is_relative_to(self.root) else None

    def relative(self, path: str | Path) -> str:
        real = self.inside(path)
        return str(real.relative_to(self.root) if real else path)


def find(folder: str | Path = ".", started_in: str = "") -> Project:
    """A session stays with the project that it `started_in`, in whichever of its worktrees."""
    root, git, worktree = _locate(folder)
    if os.path.isdir(started_in):
        home = _locate(started_in)
        if git is None or git != home[1]:
            root, git, worktree = home
    return Project(_repository_id(git) if git else _unclaimed_id(root), root, worktree)


def _locate(folder: str | Path) -> tuple[Path, Path | None, str]:
    """The top of its worktree, the repository's own git folder, and the worktree's name."""
    start = Path(os.path.realpath(folder))
    for root in (start, *start.parents):
        git = _git_folder(root)
        if (git / "commondir").is_file():
            return root, (git / (git / "commondir").read_text().strip()).resolve(), git.name
        if (git / "HEAD").is_file():
            return root, git.resolve(), ""
    return start, None, ""


def main_checkout(folder: Path) -> Path | None:
    """For a folder in a linked worktree, the same folder in the repository's own checkout."""
    for root in (folder, *folder.parents):
        git = _git_folder(root)
        if (git / "commondir").is_file():
            common = (git / (git / "commondir").read_text().strip()).resolve()
            return (common.parent if common.name == ".git" else common) / folder.relative_to(root)
        if (git / "HEAD").is_file():
            break
    return None


def _git_folder(root: Path) -> Path:
    git = root / ".git"
    if git.is_file():
        return root / git.read_text(errors="replace").removeprefix("gitdir:").strip()
    return git


def _repository_id(git: Path) -> str:
    """The id lives in the git folder: it moves with the repository, and is never committed."""
    marker = git / "reflectd.json"
    known, place = _read_marker(marker)
    if known and place == str(git):
        return known
    root = git.parent if git.name == ".git" else git
    try:
        with files.lock(paths.data() / "projects.lock"):
            known, place = _read_marker(marker)
            is_copy = place != str(git) and _read_marker(Path(place, marker.name))[0] == known
            if not known or is_copy:
                known = _unclaimed_id(root)
            if marker.is_symlink():
                marker.unlink()
            files.write(marker, json.dumps({"project": known, "place": str(git)}), 0o644)
            files.write(paths.data() / "projects" / known / "repository", "")
    except (OSError, ReflectdError):  # a read-only repository goes by its path
        return known or _unclaimed_id(root)
    return known


def _read_marker(marker: Path) -> tuple[str, str]:
    try:
        content = json.loads(marker.read_bytes())
        if re.fullmatch(r"[\w-]{1,80}", content["project"]):
            return content["project"], str(content["place"])
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return "", ""


def _unclaimed_id(root: Path) -> str:
    """Made from the path, so that a folder keeps its seeds when it becomes a repository."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-")[:40] or "project"
    candidate = f"{name}-{zlib.crc32(bytes(root)):08x}"
    while (paths.data() / "projects" / candidate / "repository").exists():
        candidate = f"{name}-{zlib.crc32(candidate.encode()):08x}"
    return candidate
