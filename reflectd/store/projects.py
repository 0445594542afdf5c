"""Which project a folder belongs to."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from reflectd.store import jj, places, worktrees
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError

_MARKER = "reflectd.json"


class Project(NamedTuple):
    id: str
    root: Path
    """The top of this worktree or, outside a repository, the working folder."""
    worktree: str = ""
    """The name of a linked worktree, or of a further jj workspace."""

    @property
    def data(self) -> Path:
        return paths.data() / "projects" / self.id

    def folders(self) -> set[Path]:
        """The top of each of its worktrees, and its earlier places where nothing else is now."""
        now = worktrees.roots(self.root)
        seen = places.read(self.data).seen
        return now | {old for old in seen if not old.exists() or old.resolve() in now}

    def inside(self, path: str | Path) -> Path | None:
        """Where `path` really leads, unless that is out of the project."""
        real = Path(os.path.realpath(self.root / path))
        return real if real.is_relative_to(self.root) else None

    def relative(self, path: str | Path) -> str:
        real = self.inside(path)
        return str(real.relative_to(self.root) if real else path)


class _Location(NamedTuple):
    root: Path
    git: Path | None
    """The repository's own git folder, which its worktrees share."""
    worktree: str


def find(folder: str | Path = ".", started_in: str = "") -> Project:
    """A session stays with the project that it `started_in`, in whichever of its worktrees."""
    root, git, worktree = _locate_session(folder, started_in)
    return remembered(Project(_repository_id(git) if git else _unclaimed_id(root), root, worktree))


def peek(folder: str | Path = ".", started_in: str = "") -> Project:
    """As `find`, for where nothing may be stored. A project that is new has no data folder."""
    root, git, worktree = _locate_session(folder, started_in)
    held = _read_marker(git / _MARKER)[0] if git else ""
    return Project(held or _unclaimed_id(root), root, worktree)


def _locate_session(folder: str | Path, started_in: str) -> _Location:
    here = _locate(folder)
    if started_in != folder and os.path.isdir(started_in):
        home = _locate(started_in)
        if here.git is None or here.git != home.git:
            return home
    return here


def _locate(folder: str | Path) -> _Location:
    start = Path(os.path.realpath(folder))
    # A repository of dotfiles in the home folder does not make one project of all that is below.
    home = Path(os.path.realpath(os.path.expanduser("~")))
    around = [start, *(parent for parent in start.parents if parent != home)]
    return _nearest(around) or _Location(start, None, "")


def _nearest(around: list[Path]) -> _Location | None:
    for depth, root in enumerate(around):
        git = _git_folder(root)
        if (git / "commondir").is_file():
            common = git / (git / "commondir").read_text().strip()
            return _Location(root, common.resolve(), git.name)
        if (git / "HEAD").is_file():
            return _Location(root, git.resolve(), "")
        if store := jj.git_folder(root):
            # A clone can bring a `.jj`, which must not pass it off as another project.
            outer = _nearest(around[depth + 1 :])
            if outer and outer.git != store:
                return outer
            return _Location(root, store, jj.name_of(root))
    return None


def top_of(folder: Path) -> Path:
    """The root that `find` would give, without marking anything."""
    return _locate(folder).root


def main_checkout(folder: Path) -> Path | None:
    """For a folder in a linked worktree, the same folder in the repository's own checkout."""
    root, git, worktree = _locate(folder)
    return _top(git) / folder.relative_to(root) if git and worktree else None


def remembered(project: Project) -> Project:
    """Notes where the project is, for `known` and for the day when it is elsewhere."""
    places.note(project.data, project.root, is_main=not project.worktree)
    return project


def known() -> list[Project]:
    """Every project with a data folder. One whose place is unknown has a root that is not there."""
    folders = sorted(path for path in (paths.data() / "projects").glob("*") if path.is_dir())
    return [Project(data.name, places.read(data).main or data / data.name) for data in folders]


def is_in_place(project: Project) -> bool:
    """Whether its root is still there, and still its own."""
    root, git, _ = _locate(project.root)
    holder = _read_marker(git / _MARKER)[0] if git else ""
    return root == project.root and root.is_dir() and project.id == (holder or _unclaimed_id(root))


def _top(git: Path) -> Path:
    if git.name == ".git":
        return git.parent
    return jj.owner_of(git) or git


def _git_folder(root: Path) -> Path:
    git = root / ".git"
    if git.is_file():
        return root / git.read_text(errors="replace").removeprefix("gitdir:").strip()
    return git


def _repository_id(git: Path) -> str:
    """The id lives in the git folder: it moves with the repository, and is never committed."""
    marker = git / _MARKER
    held, place = _read_marker(marker)
    if held and place == str(git):
        return held
    root = _top(git)
    try:
        with files.lock(paths.data() / "projects.lock"):
            held, place = _read_marker(marker)
            is_copy = place != str(git) and _read_marker(Path(place, marker.name))[0] == held
            if not held and marker.is_file() and (last := _last_at(root)):
                held = last  # a marker that was damaged must not cost the project its data
            elif not held or is_copy:
                held = _unclaimed_id(root)
            elif place != str(git):
                places.note(Project(held, root).data, _top(Path(place)), is_main=False)
            if marker.is_symlink():
                marker.unlink()
            files.write(marker, json.dumps({"project": held, "place": str(git)}), 0o644)
            files.write(paths.data() / "projects" / held / "repository", "")
    except (OSError, ReflectdError):  # a read-only repository goes by its path
        return held or _unclaimed_id(root)
    return held


def _last_at(root: Path) -> str:
    there = [one.data / "places.json" for one in known() if one.root == root]
    return max(there, key=os.path.getmtime).parent.name if there else ""


def _read_marker(marker: Path) -> tuple[str, str]:
    try:
        content = json.loads(marker.read_bytes())
        if re.fullmatch(r"[\w-]{1,80}", content["project"]):
            return content["project"], str(content["place"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        pass
    return "", ""


def _unclaimed_id(root: Path) -> str:
    """Made from the path, so that a folder keeps its seeds when it becomes a repository."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-")[:40] or "project"
    candidate = f"{name}-{zlib.crc32(bytes(root)):08x}"
    while (paths.data() / "projects" / candidate / "repository").exists():
        candidate = f"{name}-{zlib.crc32(candidate.encode()):08x}"
    return candidate


def name_of(project: Project) -> str:
    """An older release kept no project's place, but the id begins with its folder's name."""
    return project.id.rpartition("-")[0] if project.root.name == project.id else project.root.name
