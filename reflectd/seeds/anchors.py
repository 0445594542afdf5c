"""Tying a seed to lines of code, and finding them again after the file has changed."""

import os
import re
import zlib
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from reflectd.seeds.record import Anchor
from reflectd.store.projects import Project
from reflectd.system import limits
from reflectd.system.errors import ReflectdError

# Lines that any stretch of code might have.
_COMMON = {zlib.crc32(line) for line in (b"", *b"{ } }; }, }) }); ) ); ), ] ]; ], */ end".split())}


class Place(NamedTuple):
    path: str
    start: int | None
    end: int | None
    state: Literal["same", "moved", "changed", "gone"]

    @property
    def where(self) -> str:
        if self.start is None:
            return self.path
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


def drop(project: Project, spec: str) -> Anchor:
    """`spec` is PATH, PATH:LINE or PATH:FROM-TO, from the working folder or the project's root."""
    match = None if os.path.exists(spec) else re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", spec)
    name = match[1] if match else spec
    if not name.strip():
        raise ReflectdError("--file needs a path, as in src/app.py:10-20")
    path = project.relative(os.path.abspath(name) if os.path.exists(name) else name)
    if not match:
        return pin(project, path)
    start, end = int(match[2]), int(match[3] or match[2])
    if not 1 <= start <= end:
        raise ReflectdError(f"{spec}: lines count from 1, and FROM comes before TO")
    return pin(project, path, start, end)


def pin(project: Project, path: str, start: int | None = None, end: int | None = None) -> Anchor:
    lines = _prints(project, path)
    if start is None:
        return Anchor(path=path, prints=[_whole(lines)] if lines else [])
    prints = lines[start - 1 : end]
    return Anchor(
        path=path, start=start, end=start + len(prints) - 1 if prints else end, prints=prints
    )


def follow(project: Project, anchor: Anchor) -> Place:
    place = Place(anchor.path, anchor.start, anchor.end, "same")
    if not os.path.exists(project.root / anchor.path):
        return place._replace(state="gone")
    if not anchor.prints:
        return place
    lines, wanted = _prints(project, anchor.path), anchor.prints
    if anchor.start is None:
        return place if [_whole(lines)] == wanted else place._replace(state="changed")

    size, was = len(wanted), anchor.start - 1
    exact = [
        i for i, line in enumerate(lines) if line == wanted[0] and lines[i : i + size] == wanted
    ]
    if exact:
        at = min(exact, key=lambda index: abs(index - was))
        return Place(anchor.path, at + 1, at + size, "same" if at == was else "moved")
    matcher = SequenceMatcher(_COMMON.__contains__, wanted, lines)
    offset, at, length = matcher.find_longest_match()
    if any(line not in _COMMON for line in wanted[offset : offset + length]):
        at = max(0, at - offset)
        return Place(anchor.path, at + 1, min(len(lines), at + size), "changed")
    # Nothing is left to know it by. One line may well have been edited where it stood.
    return place._replace(state="changed" if size == 1 and was < len(lines) else "gone")


def _prints(project: Project, path: str) -> list[int]:
    """Indentation and line ends do not count as a change. Nothing outside the project is read."""
    file = project.inside(path)
    if file is None or not os.path.isfile(file) or file.stat().st_size > limits.FILE_BYTES:
        return []
    content = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return [zlib.crc32(line.strip()) for line in content.splitlines()]


def _whole(lines: list[int]) -> int:
    return zlib.crc32(str(lines).encode())
