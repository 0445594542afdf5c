"""Reads a host's JSON files, whose shape nothing guarantees."""

import json
from pathlib import Path
from typing import Any

from reflectd.system.errors import ReflectdError

# Python's parser recurses, so how deep it gets depends on who calls it. This is well short of that.
_DEEPEST = 200
# Python refuses to read an integer of some thousand digits.
DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits[:1000]))


class TooDeep(ReflectdError):
    """The host may well read such a file, so it must not pass for an empty one."""


def parse(text: str, file: Path) -> dict[str, Any]:
    """The object in a file that is about to be edited. A blank file holds an empty one."""
    try:
        content = DECODER.decode(text.removeprefix("\ufeff").rstrip() or "{}")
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
    depth = 0
    level = [content]
    while containers := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    return depth


def read_json(file: Path, *, may_skip: bool = True) -> dict[str, Any]:
    """The object in a file, or nothing: for those that are not ours to complain about.

    Without `may_skip`, only a file that the host could not read either counts as nothing.
    """
    try:
        if not file.is_file():
            return {}
        return parse(file.read_text("utf-8", "replace"), file)
    except (OSError, ReflectdError) as error:
        if isinstance(error, TooDeep) and not may_skip:
            raise
        return {}


def lookup(content: object, path: list[str]) -> Any:
    for key in path:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def object_at(content: object, path: list[str]) -> dict[str, Any]:
    found = lookup(content, path)
    return found if isinstance(found, dict) else {}


def list_at(content: object, path: list[str]) -> list[Any]:
    found = lookup(content, path)
    return found if isinstance(found, list) else []
