"""Earlier releases took each further jj workspace, and each subfolder, for a project of its own.

What they stored there joins the repository's project. A file whose name is taken there stays.
"""

import json
from pathlib import Path

from reflectd.store import formats, jj, notices, projects
from reflectd.store.projects import Project
from reflectd.system import files

_SEEDS = ("seeds", "proposals", "archive/seeds", "archive/proposals")
_OTHERS = ("snapshots", "tasks", "reports", "checks/drafts", "checks/private")
_CHECKS_ON = "checks/on"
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
    subfolder = old.root.resolve().relative_to(new.root)
    with files.lock(new.data / "rules.lock"), files.all_or_nothing():
        for folder in _SEEDS:
            for seed in _move(old.data / folder, new.data / folder):
                _move_anchors(seed, subfolder)
        for folder in _OTHERS:
            _move(old.data / folder, new.data / folder)
        if old.root.resolve() == new.root:
            _move(old.data / _CHECKS_ON, new.data / _CHECKS_ON)
        _tell_of_checks_left(old, new)
        moved = {}
        for path in list((old.data / "private-rules").glob("*.md")):
            moved[str(path)] = new.data / "private-rules" / f"{old.id}-{path.name}"
            files.move(path, moved[str(path)])
        _join_ledgers(old.data / "rules.json", new.data / "rules.json", moved)
        files.write(old.data / _JOINED, f"{new.id}\n")


def _move(old: Path, new: Path) -> list[Path]:
    moved = []
    for path in list(old.glob("*.*")):
        if not (new / path.name).exists():
            files.move(path, new / path.name)
            moved.append(new / path.name)
    return moved


def _move_anchors(path: Path, subfolder: Path) -> None:
    seed = formats.peek("Seed", path)
    if seed and seed.get("anchors"):
        for anchor in seed["anchors"]:
            anchor["path"] = str(subfolder / anchor["path"])
        files.write(path, json.dumps(seed, indent=1) + "\n")


def _tell_of_checks_left(old: Project, new: Project) -> None:
    """A subfolder's check would mean something else from the repository's top."""
    if left := sorted(path.stem for path in (old.data / _CHECKS_ON).glob("*.json")):
        notices.post(
            new,
            f"{old.root} is now part of this project, so its own checks are off: "
            f"{', '.join(left)}. Draft them again, with paths from the repository's top",
        )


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
