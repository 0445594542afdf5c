"""The instruction files that a host sends to the model, and where a new rule can join them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.system import limits

Scope = Literal["project", "private", "user"]
SharedScope = Literal["project", "user"]
"""Those whose rules a host loads from a file."""


class Site(NamedTuple):
    """Where a session starts."""

    folder: Path
    root: Path
    """The top of its worktree."""
    env: Mapping[str, str]
    """The session's own, which may name another config folder than the daemon's does."""


class Loaded(NamedTuple):
    path: Path
    scope: Scope
    text: str
    """As much of the file as the host sends."""
    is_cut: bool = False
    paths: tuple[str, ...] = ()
    """With these globs, it is sent only once the agent has met such a file."""


class Place(NamedTuple):
    """A file that may hold rules. It need not exist."""

    path: Path
    loads: bool
    """The host sends it, or would if it held a rule."""
    room: int = limits.FILE_BYTES
    """The bytes that it can grow by before the host cuts off anything."""


class Memory(NamedTuple):
    """A correction that a host has kept by itself, for one user on one machine."""

    path: Path
    summary: str
    text: str


def text_of(path: Path) -> str:
    """As a host reads it: a bad byte is no error, and what is no plain file is empty."""
    if not os.path.isfile(path):
        return ""
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES).decode(errors="replace")
    except OSError:
        return ""
