"""Calls that were stopped. They leave no item: only what the model sent, and what it was told."""

import json
import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import patches
from reflectd.hosts.codex.items import text_of

_STRING = r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_AS_IN_JSON = {'"': r"\"", r"\'": "'", r"\`": "`", r"\$": "$"}
_COMMAND = re.compile(rf'\bcmd"?\s*:\s*{_STRING}')
_FOLDER = re.compile(rf'\bworkdir"?\s*:\s*{_STRING}')
_PATCH = re.compile(rf"(?=.\*\*\* Begin Patch){_STRING}")
_BLOCKED = "Command blocked by PreToolUse hook: "
_TOOL_BLOCKED = re.compile(r"(?s)Tool call blocked by PreToolUse hook: .*\. Tool: (\S+)")
_ABORTED = re.compile(r"(?:Wall time: .*\n)?aborted by user.*")
_BY_THE_SANDBOX = re.compile(r"(?i)read-only file system|not permitted|permission denied|sandbox")
_STILL_RUNNING = re.compile(r'"session_id"|running with (?:session|cell) ID')


class _Stop(NamedTuple):
    commands: list[str]
    result: Entry


def entries(sent: Row, told: Row, ran: Container[str], base: Entry, cwd: str) -> Iterator[Entry]:
    """`ran` has the commands that got an item of their own meanwhile."""
    source = text_of(sent.get("input") or sent.get("arguments"))
    call_id = text_of(told["call_id"])
    output = text_of(told["output"])
    if tool := _TOOL_BLOCKED.fullmatch(_error(told, output)):
        yield base._replace(kind="call", action="other", tool=tool[1], call_id=call_id, cwd=cwd)
        yield base._replace(kind="result", call_id=call_id, failed=True, blocked=True)
        return
    stop = _stop(source, told, ran, base._replace(call_id=call_id))
    folders = set(_literals(_FOLDER, source))
    if len(folders) == 1:
        cwd = os.path.normpath(os.path.join(cwd, folders.pop()))
    for command in stop.commands:
        yield patches.call(command, cwd, call_id)._replace(at=base.at)
        yield stop.result


def still_running(sent: Row, told: Row, ran: Container[str], base: Entry) -> Iterator[Entry]:
    if _STILL_RUNNING.search(text_of(told["output"])):
        for command in commands_in(text_of(sent.get("input") or sent.get("arguments"))):
            if command not in ran:
                yield base._replace(kind="running", text=command)


def _stop(source: str, told: Row, ran: Container[str], base: Entry) -> _Stop:
    output = text_of(told["output"])
    error = _error(told, output)
    failure = base._replace(kind="result", failed=True, text=output[-2000:])
    commands = commands_in(source)
    unfinished = [each for each in commands if each not in ran and "*** Begin Patch" not in each]
    if error.startswith(_BLOCKED):
        reason, _, command = error.removeprefix(_BLOCKED).partition(". Command: ")
        return _Stop([command], failure._replace(blocked=True, text=reason))
    if "apply_patch verification failed" in error[:200]:
        return _Stop(_patches(source)[-1:] or ["*** Begin Patch"], failure)
    if _ABORTED.fullmatch(error):
        return _Stop(_refused(source, unfinished), base._replace(kind="rejection"))
    if error.startswith("exec_command failed"):
        return _Stop(unfinished[:1], failure._replace(blocked=True))
    if unfinished and _BY_THE_SANDBOX.search(output) and not _STILL_RUNNING.search(output):
        return _Stop(unfinished, failure)
    return _Stop([], failure)


def _error(told: Row, output: str) -> str:
    """A script's output is a list, in which its error comes last."""
    if not isinstance(told["output"], list):
        return output
    last = text_of(told["output"][-1:]).removeprefix("Script error:\n")
    return last if output.startswith("Script failed") else ""


def _refused(source: str, unfinished: list[str]) -> list[str]:
    """A "no" in the dialog is recorded as Esc is. Only two kinds of call open one.

    A call whose text cannot be read counts with an empty one.
    """
    if "require_escalated" in source:
        return unfinished[:1] or [""]
    if found := _patches(source):
        return found[:1]
    return [""] if "apply_patch" in source else []


def commands_in(source: str) -> list[str]:
    return list(_literals(_COMMAND, source))


def _patches(source: str) -> list[str]:
    return [source] if source.startswith("*** Begin Patch") else list(_literals(_PATCH, source))


def _literals(pattern: re.Pattern[str], source: str) -> Iterator[str]:
    """The source is JSON or JavaScript, and a template's fields stay as they are written."""
    for found in pattern.findall(source):
        inner = re.sub(r'\\.|"', lambda mark: _AS_IN_JSON.get(mark[0], mark[0]), found[1:-1])
        with suppress(ValueError):
            yield text_of(json.loads(f'"{inner}"', strict=False))
