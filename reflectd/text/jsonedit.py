"""Splices single members into and out of valid JSON, keeping every other byte."""

import json
import re
from typing import NamedTuple

from reflectd.text.jsonread import DECODER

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

    def find(self, key: object) -> _Member | None:
        return next((member for member in reversed(self.members) if member.key == key), None)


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
    member = container.find(item)
    members = container.members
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
    indented = re.search(r'\n([ \t]+)"', text)
    indent = indented[1] if indented else "  "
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
    decode = DECODER.raw_decode
    members = []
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
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
