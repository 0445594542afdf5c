"""The edits in a patch, as the model writes it and as the transcript records it."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from reflectd.conversation.entries import Edit, Entry
from reflectd.conversation.reader import Row

_FILE = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.*)\n?")
_MOVE = re.compile(r"\*\*\* Move to: (.*)")
# Codex takes a shell call of this form for a patch, and starts no shell.
_IN_SHELL = re.compile(
    r"""\s*(?:cd ([^\n&]+)&&\s*)?apply_?patch\s*<<\s*['"]?(\w+)['"]?\n(.*\n)\2\s*""", re.DOTALL
)


def call(command: str, cwd: str, call_id: str) -> Entry:
    """A hook names a shell call and a patch alike: by its text."""
    if command.lstrip().startswith("*** Begin Patch"):
        return entry(_written(command, cwd), cwd, call_id)
    if wrapped := _IN_SHELL.fullmatch(command):
        folder = os.path.join(cwd, *shlex.split(wrapped[1] or ""))
        return entry(_written(wrapped[3], folder), cwd, call_id)
    return Entry("call", text=command, action="shell", tool="Bash", call_id=call_id, cwd=cwd)


def entry(edits: Iterable[Edit], cwd: str, call_id: str) -> Entry:
    edits = tuple(edits)
    path = edits[0].path if edits else ""
    return Entry(
        "call", action="edit", tool="apply_patch", path=path, edits=edits, call_id=call_id, cwd=cwd
    )


def recorded(changes: Row) -> Iterator[Edit]:
    for path, change in sorted(changes.items()):
        if change["type"] == "add":
            yield Edit(path, new=str(change["content"]), whole=True, creates=True)
        elif change["type"] == "delete":
            yield Edit(path, whole=True)
        else:
            yield from _update(path, str(change.get("move_path") or path), change["unified_diff"])


def _written(patch: str, cwd: str) -> Iterator[Edit]:
    def absolute(name: str) -> str:
        return os.path.normpath(os.path.join(cwd, name.strip()))

    parts = _FILE.split(patch.lstrip().replace("\r\n", "\n"))
    for verb, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if verb == "Update":
            moved = _MOVE.match(body)
            yield from _update(absolute(name), absolute(moved[1] if moved else name), body)
        else:
            yield Edit(absolute(name), new=_side(body, "+"), whole=True, creates=verb == "Add")


def _update(path: str, target: str, diff: str) -> Iterator[Edit]:
    if target != path:
        yield Edit(path, whole=True)
    hunks = [(_side(hunk, " -"), _side(hunk, " +")) for hunk in re.split(r"(?m)^@@.*\n?", diff)]
    for old, new in [hunk for hunk in hunks if any(hunk)] or [("", "")]:
        yield Edit(target, old, new)


def _side(hunk: str, marks: str) -> str:
    """A line of context that is empty may have lost its space."""
    lines = (line or " " for line in hunk.removesuffix("\n").split("\n") if hunk)
    return "".join(f"{line[1:]}\n" for line in lines if line[0] in marks)
