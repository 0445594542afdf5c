"""Making the objects and arrays that an item needs in a JSON file, and taking them away again."""

from pathlib import Path

from reflectd.hosts.items import undo as undos
from reflectd.hosts.items.undo import Member, Undo
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit, jsonread


def value_at(text: str, file: Path, keys: list[str]) -> object:
    return jsonread.lookup(jsonread.parse(text, file), keys)


def make(text: str, file: Path, keys: list[str], kind: type, undo: Undo) -> str:
    """Afterwards there is a `dict` or a `list`, as `kind` says, at `keys`."""
    if not jsonread.parse(text, file):
        undo.blank = text
    if "{" not in text:
        text = "{}\n"
    for depth in range(1, len(keys)):
        text = _make_one(text, file, keys[:depth], dict, undo)
    return _make_one(text, file, keys, kind, undo) if keys else text


def _make_one(text: str, file: Path, keys: list[str], kind: type, undo: Undo) -> str:
    found = value_at(text, file, keys)
    if found is None:
        undos.note(undo.containers, keys, jsonedit.source(text, keys))
        return jsonedit.put(text, keys, kind())
    if not isinstance(found, kind):
        raise ReflectdError(f"{file}: {'.'.join(keys)} has the wrong type; mend it and try again")
    if not found and not undos.find(undo.containers, keys):
        undos.note(undo.containers, keys, jsonedit.source(text, keys))
    return text


def unmake(text: str, file: Path, undo: Undo) -> str:
    """Once the items are out. A container in which the user has put something stays."""
    for container in sorted(undo.containers, key=lambda each: len(each.keys), reverse=True):
        if value_at(text, file, container.keys) in ([], {}):
            text = put_back(text, container)
    if undo.blank is not None and not jsonread.parse(text, file):
        return undo.blank
    return text


def put_back(text: str, member: Member) -> str:
    if member.was:
        return jsonedit.put_source(text, member.keys, member.was)
    return jsonedit.drop(text, member.keys)
