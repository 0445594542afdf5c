"""Tying a seed to lines of code."""

import os
import re

from reflectd.seeds import places
from reflectd.seeds.places import Place
from reflectd.seeds.record import Anchor
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError


def drop(project: Project, spec: str) -> Anchor:
    """`spec` is PATH, PATH:LINE or PATH:FROM-TO, from the working folder or the project's root."""
    match = None if os.path.exists(spec) else re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", spec)
    name = match[1] if match else spec
    if not name.strip():
        raise ReflectdError("--file needs a path, as in src/app.py:10-20")
    path = project.relative(os.path.abspath(name) if os.path.exists(name) else name)
    if not match:
        return pin(project, path)
    start = int(match[2])
    end = int(match[3] or match[2])
    if not 1 <= start <= end:
        raise ReflectdError(f"{spec}: lines count from 1, and FROM comes before TO")
    return pin(project, path, start, end)


def pin(project: Project, path: str, start: int | None = None, end: int | None = None) -> Anchor:
    lines = places.prints(project, path) or []
    if start is None:
        return Anchor(path=path, prints=[places.whole(lines)] if lines else [])
    prints = lines[start - 1 : end]
    return Anchor(
        path=path, start=start, end=start + len(prints) - 1 if prints else end, prints=prints
    )


def follow(project: Project, anchor: Anchor) -> Place:
    was = Place(anchor.path, anchor.start, anchor.end, "same")
    return places.find(was, anchor.prints, places.prints(project, anchor.path))
