"""The setting `claudeMdExcludes`, which keeps instruction files from loading."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from reflectd.text.jsonread import read_json


def globs_in(sources: list[Path]) -> list[str]:
    """Of these settings files."""
    lists = (read_json(source).get("claudeMdExcludes") for source in sources)
    return [str(glob) for globs in lists if isinstance(globs, list) for glob in globs]


def cover(excludes: list[str], path: Path) -> bool:
    """The globs are matched against the whole path."""
    return any(
        _matches(name.split("/"), glob.split("/"))
        for each in excludes
        for glob in _without_braces(each)
        for name in (str(path), os.path.realpath(path))
    )


def _matches(names: list[str], globs: list[str]) -> bool:
    reached = {0}
    for glob in globs:
        if glob == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], glob)}
    return len(names) in reached


def _without_braces(glob: str) -> list[str]:
    done = [""]
    for number, piece in enumerate(glob.replace("}", "{").split("{")):
        choices = piece.split(",") if number % 2 else [piece]
        done = [start + choice for start in done for choice in choices][:100]
    return done
