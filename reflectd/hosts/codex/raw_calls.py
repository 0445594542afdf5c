"""Calls that were stopped. They leave no item: only what the model sent, and what it was told."""

import json
import re
from collections.abc import Container, Iterator
from contextlib import suppress

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import patches
from reflectd.hosts.codex.items import text_of

_STRING = r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_AS_IN_JSON = {'"': r"\"", r"\'": "'", r"\`": "`", r"\$": "$"}
_COMMAND = re.compile(rf'\bcmd"?\s*:\s*{_STRING}')
_PATCH = re.compile(rf"(?=.\*\*\* Begin Patch){_STRING}")
_BLOCKED = "Command blocked by PreToolUse hook: "
_ABORTED = re.compile(r"(?:Wall time: .*\n)?aborted by user.*")
_BY_THE_SANDBOX = re.compile(r"(?i)read-only file system|not permitted|permission denied|sandbox")
_STILL_RUNNING = re.compile(r'"session_id"|running with (?:session|cell) ID')


def entries(sent: Row, told: Row, ran: Container[str], base: Entry, cwd: str) -> Iterator[Entry]:
    """`ran` has the commands that got an item of their own meanwhile."""
    source, call_id = text_of(sent.get("input") or sent.get("arguments")), text_of(told["call_id"])
    output = error = text_of(told["output"])
    if isinstance(told["output"], list):  # of a script, whose error comes last
        last = text_of(told["output"][-1:]).removeprefix("Script error:\n")
        error = last if output.startswith("Script failed") else ""
    failure = base._replace(kind="result", call_id=call_id, failed=True, text=output[-2000:])
    commands = commands_in(source)
    unfinished = [each for each in commands if each not in ran and "*** Begin Patch" not in each]
    if error.startswith(_BLOCKED):
        reason, _, command = error.removeprefix(_BLOCKED).partition(". Command: ")
        stopped, result = [command], failure._replace(blocked=True, text=reason)
    elif "apply_patch verification failed" in error[:200]:
        stopped, result = _patches(source)[-1:] or ["*** Begin Patch"], failure
    elif _ABORTED.fullmatch(error):
        # A "no" in the dialog is recorded as Esc is. Only these two kinds of call open one.
        asked = unfinished if "require_escalated" in source else _patches(source)
        unread = [""] if "require_escalated" in source or "apply_patch" in source else []
        stopped, result = asked[:1] or unread, base._replace(kind="rejection", call_id=call_id)
    elif error.startswith("exec_command failed"):
        stopped, result = unfinished[:1], failure._replace(blocked=True)
    elif unfinished and _BY_THE_SANDBOX.search(output) and not _STILL_RUNNING.search(output):
        stopped, result = unfinished, failure
    else:
        return
    for command in stopped:
        yield patches.call(command, cwd, call_id)._replace(at=base.at)
        yield result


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
