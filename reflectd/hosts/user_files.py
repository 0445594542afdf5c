"""Putting items into one of the user's files, and giving the file back."""

import os
from collections.abc import Sequence
from pathlib import Path

from reflectd.hosts import by_hand
from reflectd.hosts.items import Edit, containers
from reflectd.hosts.items.undo import Undo
from reflectd.system import files


def put_in(path: Path, edits: Sequence[Edit], undo: Undo) -> str:
    """The file as it is to be. It notes in `undo` what that takes, and writes nothing."""
    text = files.read_exact(path)
    if not os.path.lexists(path):
        undo.is_new = True
    for edit in edits:
        text = edit.put_in(text, undo)
    return text


def taken_out(path: Path, edits: Sequence[Edit], undo: Undo) -> str:
    """The file as it was, with whatever the user has changed since. It writes nothing."""
    text = files.read_exact(path)
    if not text:
        return text
    for edit in reversed(edits):
        text = edit.take_out(text, undo)
    return containers.unmake(text, path, undo)


def restore(path: Path, edits: Sequence[Edit], undo: Undo) -> None:
    if by_hand.is_read_only(path):
        return
    text = taken_out(path, edits, undo)
    if undo.is_new and not text:
        files.delete(path)
    else:
        write(path, text)


def write(path: Path, text: str) -> bool:
    """Returns whether that changed the file."""
    if text == files.read_exact(path):
        return False
    files.write(path, text)
    return True
