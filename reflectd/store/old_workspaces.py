"""Earlier releases took each further jj workspace, and each subfolder, for a project of its own.

What they stored there joins the repository's project. A file whose name is taken there stays.
"""

import json
from pathlib import Path

from reflectd.store import formats, jj, projects
from reflectd.store.projects import Project
from reflectd.system import files

_FOLDERS = (
    *("seeds", "proposals", "archive/seeds", "archive/proposals", "snapshots"),
    *("tasks", "reports", "checks/drafts", "checks/private", "checks/on"),
)
_JOINED = "joined"


def successor(old: Project) -> Project | None:
    """The project that its folder belongs to now, if that is another and has yet to take it in."""
    if any((old.data / mark).exists() for mark in ("repository", _JOINED)):
        return None
    if not (old.root.is_dir() and jj.is_without_git(projects.top_of(old.root))):
        return None
    new = projects.find(old.root)
    return None if new.id == old.id else new


def join(old: Project, new: Project) -> None:
    with files.lock(new.data / "rules.lock"), files.all_or_nothing():
        for folder in _FOLDERS:
            for path in list((old.data / folder).glob("*.*")):
                if not (new.data / folder / path.name).exists():
                    files.move(path, new.data / folder / path.name)
        moved = {}
        for path in list((old.data / "private-rules").glob("*.md")):
            moved[str(path)] = new.data / "private-rules" / f"{old.id}-{path.name}"
            files.move(path, moved[str(path)])
        _join_ledgers(old.data / "rules.json", new.data / "rules.json", moved)
        files.write(old.data / _JOINED, f"{new.id}\n")


def _join_ledgers(old: Path, new: Path, moved: dict[str, Path]) -> None:
    """So that the rules keep their ids, their quotes and their recurrences."""
    theirs = formats.peek("Ledger", old)
    empty: formats.Fields = {"format": formats.CURRENT}
    ours = formats.peek("Ledger", new) if new.exists() else empty
    if theirs is None or ours is None:
        return
    for rule_id, history in theirs.get("history", {}).items():
        file = history.get("file", "")
        joined = history | {"file": str(moved.get(file, file)), "seen": {}}
        ours.setdefault("history", {}).setdefault(rule_id, joined)
    files.write(new, json.dumps(ours, indent=1) + "\n")
