"""One of a host's JSON files with the per-call hook in it, and how to leave it as it was."""

import os
import re
from pathlib import Path
from typing import Any

from pydantic import Field

from reflectd.store import records
from reflectd.store.records import Model
from reflectd.system import files, git
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit, jsonread

_ENTRIES = ["hooks", "PreToolUse"]
_CONTAINERS: tuple[tuple[list[str], object], ...] = ((_ENTRIES[:1], {}), (_ENTRIES, []))


class HookFile(Model):
    path: str
    owners: list[str] = Field(default_factory=list)
    """The ids of the projects that need it. The user's own checks count as ""."""
    created: list[str] = Field(default_factory=list)
    """Those of "file", "folder", "hooks" and "PreToolUse" that were not there before."""
    excluded: str = ""
    """What was appended to git's info/exclude."""
    written: str = ""
    """A digest of the file as `add` left it. While that holds, `undo` restores its white space."""
    undo: tuple[int, int, str] = (0, 0, "")

    def is_at(self, path: Path) -> bool:
        return os.path.realpath(self.path) == os.path.realpath(path)

    def add(self, entry: dict[str, Any], script: Path) -> bool:
        path = Path(self.path)
        before = files.read_exact(path)
        if entry in _entries(before, path):
            return False
        text = _without_ours(before, path, script) if files.plain(before).strip() else "{}\n"
        missing = (("file", path), ("folder", path.parent))
        self.created += [name for name, place in missing if not os.path.lexists(place)]
        for keys, empty in _CONTAINERS:
            if jsonread.lookup(jsonread.parse(text, path), keys) is None:
                text = jsonedit.put(text, keys, empty)
                self.created.append(keys[-1])
        text = jsonedit.push(text, _ENTRIES, entry)
        start = len(os.path.commonprefix([before, text]))
        tail = len(os.path.commonprefix([before[start:][::-1], text[start:][::-1]]))
        replaced = before[start : len(before) - tail]
        if files.plain(replaced).strip() in ("", "null") and script.name not in before:
            self.written, self.undo = records.digest(text), (start, len(text) - tail, replaced)
        files.write(path, text)
        return True

    def remove(self, script: Path) -> list[Path]:
        """Returns the folder that was made for it, if that may now be empty."""
        path = Path(self.path)
        before = files.read_exact(path)
        if records.digest(before) == self.written:
            text = before[: self.undo[0]] + self.undo[2] + before[self.undo[1] :]
        else:
            text = _without_ours(before, path, script)
            for keys, empty in reversed(_CONTAINERS):
                is_empty = jsonread.lookup(jsonread.parse(text, path), keys) == empty
                if is_empty and keys[-1] in self.created:
                    text = jsonedit.drop(text, keys)
        goes = "file" in self.created and not jsonread.parse(text, path)
        if goes or "file" not in self.created:
            self._show_to_git()
        if goes:
            files.delete(path)
        elif text != before:
            files.write(path, text)
        return [path.parent] if goes and "folder" in self.created else []

    def hide_from_git(self) -> None:
        """For a file in a folder at the top of a checkout."""
        path = Path(self.path)
        root, name = path.parents[1], f"{path.parent.name}/{path.name}"
        if not (root / ".git").exists():
            return
        tracked = git.tracked(root, path.parent.name)
        # A tracked link would let a clone choose where this writes.
        if known := next((each for each in (name, path.parent.name) if each in tracked), None):
            raise ReflectdError(
                f"git tracks {known}, and the hook that enforces checks is yours alone; "
                f"run `git rm --cached {known}` in {root} and try again"
            )
        if git.would_add(root, name):
            text = files.read_exact(exclude := git.exclude_file(root))
            self.excluded = "\n" * (text[-1:] not in "\n") + f"/{name}\n"
            files.write(exclude, text + self.excluded, 0o666)

    def _show_to_git(self) -> None:
        root = Path(self.path).parents[1]
        if self.excluded and (root / ".git").exists():
            text = files.read_exact(exclude := git.exclude_file(root))
            line = rf"(?m)^{re.escape(self.excluded.strip())}\n"
            is_last = text.endswith(self.excluded)
            after = text.removesuffix(self.excluded) if is_last else re.sub(line, "", text, count=1)
            files.write(exclude, after, 0o666)


def _entries(text: str, path: Path) -> list[Any]:
    content = jsonread.parse(text, path)
    for keys, empty in _CONTAINERS:
        if not isinstance(jsonread.lookup(content, keys), type(empty) | None):
            name = ".".join(keys)
            raise ReflectdError(f"{path}: {name} has the wrong type; mend it and try again")
    return jsonread.lookup(content, _ENTRIES) or []


def _without_ours(text: str, path: Path, script: Path) -> str:
    """The user may have changed the entry, or put a hook of their own beside ours."""
    for entry in _entries(text, path):
        hooks = jsonread.lookup(entry, ["hooks"])
        if not isinstance(hooks, list):
            continue
        ending = f"/{script.parent.name}/{script.name}"
        theirs = [hook for hook in hooks if ending not in str(jsonread.lookup(hook, ["command"]))]
        if theirs != hooks:
            text = jsonedit.pull(text, _ENTRIES, entry)
            text = jsonedit.push(text, _ENTRIES, entry | {"hooks": theirs}) if theirs else text
    return text
