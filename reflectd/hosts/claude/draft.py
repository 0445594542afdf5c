"""The former names of `hosts.editor`."""

from pathlib import Path

from reflectd.hosts.editor import append, host_of, read, swap
from reflectd.hosts.editor import is_ours as is_our_editor

__all__ = ["append", "is_our_editor", "is_prompt", "read", "swap"]


def is_prompt(path: Path) -> bool:
    return host_of(path) is not None
