"""Splices single members into and out of valid JSON, so that the rest stays byte for byte."""

import json
import re
from typing import NamedTuple

_GAP = re.compile(r"[\s,:\ufeff]*")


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

    def find(self, key: str) -> _Member | None:
        return next((member for member in reversed(self.members) if member.key == key), None)


def put(text: str, path: list[str], value: object) -> str:
    container, written = _at(text, path[:-1]), json.dumps(value, ensure_ascii=False)
    if member := container.find(path[-1]):
        return text[: member.value] + written + text[member.end :]
    return _append(text, container, f"{json.dumps(path[-1])}: {written}", len(path))


def push(text: str, path: list[str], item: str) -> str:
    return _append(text, _at(text, path), json.dumps(item), len(path) + 1)


def drop(text: str, path: list[str]) -> str:
    """The last step of `path` is a member's name, or an array's item."""
    container = _at(text, path[:-1])
    member, members = container.find(path[-1]), container.members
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
    decode, members = json.JSONDecoder().raw_decode, []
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
