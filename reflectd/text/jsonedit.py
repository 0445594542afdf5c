"""Reads a host's JSON files, and splices single members in and out, keeping every other byte."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.system.errors import ReflectdError

_GAP = re.compile(r"[\s,:\ufeff]*")
# Python's parser recurses, so how deep it gets depends on who calls it. This is well short of that.
_DEEPEST = 200
# Python refuses to read an integer of some thousand digits.
_DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits[:1000]))


class TooDeep(ReflectdError):
    """The host may well read such a file, so it must not pass for an empty one."""


class _Member(NamedTuple):
    key: object
    """An object member's name, or an array item's value."""
    start: int
    value: int
    end: int


class _Container(NamedTuple):
    opening: int
    closing: int
    members: list[_Member]

    def find(self, key: object) -> _Member | None:
        return next((member for member in reversed(self.members) if member.key == key), None)


def parse(text: str, file: Path) -> dict[str, Any]:
    """The object in a file that is about to be edited. A blank file holds an empty one."""
    try:
        content = _DECODER.decode(text.removeprefix("\ufeff").rstrip() or "{}")
        is_too_deep = _depth(content) > _DEEPEST
    except RecursionError:
        is_too_deep = True
    except json.JSONDecodeError as error:
        raise ReflectdError(
            f"{file}, line {error.lineno}: not valid JSON ({error.msg}); mend it and try again"
        ) from None
    if is_too_deep:
        raise TooDeep(f"{file} is nested over {_DEEPEST} levels deep; mend it and try again")
    if not isinstance(content, dict):
        raise ReflectdError(f"{file} should hold a JSON object; mend it and try again")
    return content


def _depth(content: object) -> int:
    depth, level = 0, [content]
    while inner := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [v for each in inner for v in (each.values() if isinstance(each, dict) else each)]
    return depth


def read_json(file: Path, *, may_skip: bool = True) -> dict[str, Any]:
    """The object in a file, or nothing: for those that are not ours to complain about.

    Without `may_skip`, only a file that the host could not read either counts as nothing.
    """
    try:
        return parse(file.read_text("utf-8", "replace") if file.is_file() else "", file)
    except (OSError, ReflectdError) as error:
        if isinstance(error, TooDeep) and not may_skip:
            raise
        return {}


def lookup(content: object, path: list[str]) -> Any:
    for key in path:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def object_at(content: object, path: list[str]) -> dict[str, Any]:
    return found if isinstance(found := lookup(content, path), dict) else {}


def list_at(content: object, path: list[str]) -> list[Any]:
    return found if isinstance(found := lookup(content, path), list) else []


def source(text: str, path: list[str]) -> str | None:
    """A member's value as it is written, if it is there."""
    member = _at(text, path[:-1]).find(path[-1])
    return text[member.value : member.end] if member else None


def put(text: str, path: list[str], value: object) -> str:
    return put_source(text, path, json.dumps(value, ensure_ascii=False))


def put_source(text: str, path: list[str], written: str) -> str:
    container = _at(text, path[:-1])
    if member := container.find(path[-1]):
        return text[: member.value] + written + text[member.end :]
    return _append(text, container, f"{json.dumps(path[-1])}: {written}", len(path))


def push(text: str, path: list[str], item: object) -> str:
    return _append(text, _at(text, path), json.dumps(item, ensure_ascii=False), len(path) + 1)


def drop(text: str, path: list[str]) -> str:
    return pull(text, path[:-1], path[-1])


def pull(text: str, path: list[str], item: object) -> str:
    """Takes the last such item out of an array, or the member of that name out of an object."""
    container = _at(text, path)
    member, members = container.find(item), container.members
    if member is None:
        return text
    if len(members) == 1:
        return text[: container.opening + 1] + text[container.closing :]
    if position := members.index(member):
        return text[: members[position - 1].end] + text[member.end :]
    return text[: member.start] + text[members[1].start :]


def _append(text: str, container: _Container, written: str, depth: int) -> str:
    if container.members:
        last = container.members[-1]
        gap = text[len(text[: last.start].rstrip()) : last.start]
        return f"{text[: last.end]},{gap}{written}{text[last.end :]}"
    line_end = "\r\n" if "\r\n" in text else "\n"
    indent = match[1] if (match := re.search(r'\n([ \t]+)"', text)) else "  "
    inside = line_end + indent * depth + written + line_end + indent * (depth - 1)
    return text[: container.opening + 1] + inside + text[container.closing :]


def _at(text: str, path: list[str]) -> _Container:
    container = _scan(text, _skip(text, 0))
    for key in path:
        member = container.find(key)
        if member is None:
            raise KeyError(key)
        container = _scan(text, member.value)
    return container


def _scan(text: str, opening: int) -> _Container:
    decode, members = _DECODER.raw_decode, []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, end = decode(text, start)
        value = start
        if text[opening] == "{":
            value = _skip(text, end)
            end = decode(text, value)[1]
        members.append(_Member(key, start, value, end))
        start = _skip(text, end)
    return _Container(opening, start, members)


def _skip(text: str, position: int) -> int:
    return gap.end() if (gap := _GAP.match(text, position)) else position
