"""The names of the files and folders that seeds and proposals are kept in."""

import os
from itertools import count
from pathlib import Path

ID = r"[A-Za-z0-9_-]{1,63}"
"""Of a seed. It is the file's name."""


def archive(data: Path, folder: str) -> Path:
    return data / "archive" / folder


def free_name(path: Path, *other_folders: Path) -> Path:
    """`path`, or failing that one with a number. A file of the same name is a seed of its own."""
    folders = (path.parent, *other_folders)
    stem = path.stem[:56]
    numbers = count(2)
    while any(os.path.lexists(folder / path.name) for folder in folders):
        path = path.with_stem(f"{stem}-{next(numbers)}")
    return path
