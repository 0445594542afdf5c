"""Brings a ledger of rules up to date.

Format 2 left the entries of format 1 as they were, so a ledger of either format may hold both.
"""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from reflectd.store import worktrees

Fields = dict[str, Any]
_SPLICE = ("path", "digest", "start", "end", "was", "created", "digest_before")
_REMOVED_WORKTREE = "removed"


def ledger_from_2(ledger: Fields) -> None:
    changes = ledger.get("changes", [])
    paths = [change["path"] for change in changes if change.get("path")]
    file = os.path.basename(paths[-1]) if paths else "CLAUDE.md"
    histories = list(ledger.get("history", {}).values())
    has_moved = not any(Path(path).parent.is_dir() for path in paths)
    for change in changes:
        _change_from_1(change, has_moved)
        histories += change.get("before", {}).values()
        histories += change.get("user_before", {}).values()
    for history in histories:
        _history_from_1(history, file)
        _history_from_2(history)


def _change_from_1(change: Fields, has_moved: bool) -> None:
    """It was a single splice, and did not say from where it was made."""
    splice = {key: change.pop(key) for key in _SPLICE if key in change}
    if not splice.get("path"):
        return
    change["splices"] = [splice]
    change["summary"] = change["summary"] or "reworded 1 rule"
    folder = Path(splice["path"]).parent
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if not folder.is_dir():
        change["root"] = str(folder.parent if folder.name == ".claude" else folder)
        change["worktree"] = worktrees.MAIN if has_moved else _REMOVED_WORKTREE
    elif root and root != Path.home():
        change["root"] = str(root)
        change["worktree"] = worktrees.listed(root)[0].key


def _history_from_1(history: Fields, file: str) -> None:
    """All that it knew of a rule's place was a branch, and not even that once it was deleted."""
    branch = history.pop("branch", "")
    if branch and not history.get("file"):
        history["file"] = file
        history["seen"] = {worktrees.MAIN: None}  # a guess, so its reflog proves nothing
    if history.get("accepted") is None:
        history["accepted"] = bool(history.get("session"))
        if history.get("gone"):
            history["state"] = "deleted"


def _history_from_2(history: Fields) -> None:
    history.setdefault("state", _state(history))
    history.pop("gone", None)
    mark = None
    if history["state"] == "unmerged":
        history["kept_at"] = history.get("added")
        mark = _mark(history["kept_at"])
    history.setdefault("seen", dict.fromkeys(history.pop("worktrees", []), mark))


def _mark(added: str | None) -> Fields:
    """No reflog's size was noted, so all that git did since the adding counts."""
    moment = datetime.fromisoformat(added).timestamp() if added else 0
    return {"reflog_size": 0, "time": int(moment)}


def _state(history: Fields) -> str:
    file = history.get("file", "")
    if not history.get("gone"):
        is_in_worktrees = file and not file.startswith("/")
        return "unmerged" if history["accepted"] and is_in_worktrees else "filed"
    if history["accepted"]:
        return "deleted"
    return "forgotten" if file else "undone"
