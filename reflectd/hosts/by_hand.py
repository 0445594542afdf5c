"""What the user has to add to a file that reflectd may not change, as under Nix."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reflectd.hosts.items import Block, Edit
from reflectd.hosts.items.undo import Undo
from reflectd.system import files, paths
from reflectd.text import jsonread


def is_read_only(path: Path) -> bool:
    """A file is written by a rename in its folder, and root passes `access` whatever the mode."""
    real = Path(os.path.realpath(path))
    if not real.exists():
        return False
    may_write = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    return not (may_write and real.stat().st_mode & 0o222)


def remedy(path: Path) -> str:
    """For something that this file lacks. Empty if `install` can add it."""
    if not is_read_only(path):
        return ""
    return f"{paths.shown(path)} is read-only, so add the entries that `reflectd doctor` prints"


def additions(path: Path, edits: Sequence[Edit], *, indent: int | None = 2) -> str:
    """In the file's own format. Empty if it lacks nothing."""
    old = new = files.read_exact(path)
    for edit in edits:
        new = edit.put_in(new, Undo())
    if new == old:
        return ""
    if blocks := [edit.lines for edit in edits if isinstance(edit, Block)]:
        return "".join(blocks).rstrip("\n")
    added = _added(jsonread.parse(old, path), jsonread.parse(new, path))
    return json.dumps(added, indent=indent, ensure_ascii=False) if added else ""


def _added(old: Any, new: Any) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return [item for item in new if item not in old]
    if isinstance(old, dict) and isinstance(new, dict):
        changed = {key: _added(old.get(key), new[key]) for key in new if new[key] != old.get(key)}
        return {key: value for key, value in changed.items() if value}
    return new
