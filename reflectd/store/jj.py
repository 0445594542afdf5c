"""A jj repository and its workspaces, read from jj's own files.

jj keeps its commits in a git folder, which is `.git` only where it is colocated. A further
workspace has no `.git` in either case.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OWN_STORE = ".jj/repo/store/git"


def git_folder(root: Path) -> Path | None:
    """If `root` is the top of a workspace."""
    if not os.path.exists(f"{root}/.jj/repo"):
        return None
    store = _repository(root) / "store"
    git = _followed(store / "git_target", store)
    return git if os.path.isfile(git / "HEAD") else None


def in_place_of_git(root: Path) -> Path | None:
    """The git folder of a workspace that has no `.git`."""
    git = git_folder(root)
    return git if git and not os.path.exists(root / ".git") else None


def is_without_git(root: Path) -> bool:
    return in_place_of_git(root) is not None


def owner_of(git: Path) -> Path | None:
    """The top of the repository that keeps this git folder inside its own."""
    return git.parents[3] if git.match(_OWN_STORE) else None


def name_of(root: Path) -> str:
    """Empty for the workspace that holds the repository. jj writes a further one's pointer once."""
    pointer = root / ".jj/repo"
    return f"{root.name} {pointer.stat().st_mtime_ns}" if pointer.is_file() else ""


def workspaces(root: Path) -> list[Path]:
    """The tops of those without `.git`. An older jj keeps no list of the further ones."""
    git = git_folder(root)
    if git is None:
        return []
    repository = _repository(root)
    found = [root, repository.parents[1]]
    with suppress(OSError, ValueError, IndexError):
        for entry in _fields((repository / "workspace_store/index").read_bytes()):
            _name, place = _fields(entry)
            found.append(Path(os.path.realpath(repository / os.fsdecode(place))))
    return [top for top in dict.fromkeys(found) if in_place_of_git(top) == git]


def tracks(root: Path, name: str) -> bool:
    """As of jj's last snapshot, in which each name follows a tag and its length."""
    encoded = os.fsencode(name)
    high, low = divmod(len(encoded), 0x80)
    length = bytes([low + 0x80, high] if high else [low])
    with suppress(OSError):
        return b"\n" + length + encoded in (root / ".jj/working_copy/tree_state").read_bytes()
    return False


def _repository(root: Path) -> Path:
    """In a further workspace, `.jj/repo` is a file that names it."""
    return _followed(root / ".jj/repo", root / ".jj")


def _followed(pointer: Path, base: Path) -> Path:
    with suppress(OSError, ValueError):
        if pointer.is_file():
            return Path(os.path.realpath(base / os.fsdecode(pointer.read_bytes()).rstrip("\n")))
    return pointer


def _fields(message: bytes) -> Iterator[bytes]:
    """Of a protocol buffer that holds only strings and messages: a tag, a length, the bytes."""
    while message:
        size, start = message[1], 2
        if size >= 0x80:
            size, start = size - 0x80 + message[2] * 0x80, 3
        yield message[start : start + size]
        message = message[start + size :]
