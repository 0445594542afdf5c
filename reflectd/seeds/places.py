"""Finding anchored lines again after their file has changed."""

import os
import zlib
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from reflectd.store.projects import Project
from reflectd.system import limits

# Lines that any piece of code might have.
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


def find(place: Place, wanted: list[int], lines: list[int] | None) -> Place:
    """`wanted` are the prints that `place` had, and `lines` those that its file has now."""
    if lines is None:
        return place._replace(state="gone")
    if not wanted:
        return place
    if place.start is None:
        return place if [whole(lines)] == wanted else place._replace(state="changed")

    size = len(wanted)
    was = place.start - 1
    if lines[was : was + size] == wanted:
        return place
    exact = [
        i for i, line in enumerate(lines) if line == wanted[0] and lines[i : i + size] == wanted
    ]
    if exact:
        at = min(exact, key=lambda index: abs(index - was))
        return Place(place.path, at + 1, at + size, "moved")

    offset, at, length = SequenceMatcher(_COMMON.__contains__, wanted, lines).find_longest_match()
    if any(line not in _COMMON for line in wanted[offset : offset + length]):
        at = max(0, at - offset)
        return Place(place.path, at + 1, min(len(lines), at + size), "changed")
    # Nothing is left to know it by. One line may well have been edited where it stood.
    return place._replace(state="changed" if size == 1 and was < len(lines) else "gone")


def prints(project: Project, path: str) -> list[int] | None:
    """A checksum of each line, or None for a file that is not there.

    Indentation and line ends do not count as a change. Nothing outside the project is read.
    """
    if not os.path.exists(project.root / path):
        return None
    return [zlib.crc32(line.strip()) for line in _lines(project, path)]


def code(project: Project, place: Place) -> list[str]:
    if place.state == "gone":
        return []
    lines = _lines(project, place.path)[(place.start or 1) - 1 : place.end]
    return [line.decode(errors="replace") for line in lines]


def _lines(project: Project, path: str) -> list[bytes]:
    file = project.inside(path)
    if file is None or not os.path.isfile(file) or file.stat().st_size > limits.FILE_BYTES:
        return []
    return file.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()


def whole(lines: list[int]) -> int:
    return zlib.crc32(str(lines).encode())
