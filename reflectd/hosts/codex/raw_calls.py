"""Calls that never ran. They leave no item: only what the model sent, and what it was told."""

import json
import re
from collections.abc import Iterator

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import patches
from reflectd.hosts.codex.items import text_of

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMAND = re.compile(rf'\bcmd"?\s*:\s*{_STRING}')
_PATCH = re.compile(rf'(?="\*\*\* Begin Patch){_STRING}')
_BLOCKED = "Command blocked by PreToolUse hook: "
_BAD_PATCH = "apply_patch verification failed"
_ABORTED = re.compile(r"(?:Wall time: .*\n)?aborted by user.*")


def entries(sent: Row, told: Row, base: Entry, cwd: str) -> Iterator[Entry]:
    source = text_of(sent.get("input") or sent.get("arguments"))
    output, call_id = told["output"], text_of(told["call_id"])
    result = base._replace(kind="result", call_id=call_id)
    if isinstance(output, list):  # of a script, whose error comes last
        is_error = text_of(output[:1]).startswith("Script failed")
        output = text_of(output[-1:]).removeprefix("Script error:\n") if is_error else ""
    if output.startswith(_BLOCKED):
        reason, _, command = output.removeprefix(_BLOCKED).partition(". Command: ")
        result = result._replace(failed=True, blocked=True, text=reason)
    elif _BAD_PATCH in output[:200]:
        command = _patch_in(source) or "*** Begin Patch"
        result = result._replace(failed=True, text=output[:2000])
    elif _ABORTED.fullmatch(output) and ("require_escalated" in source or _patch_in(source)):
        # A "no" in the dialog is recorded as Esc is. Only these two kinds of call open one.
        command = _patch_in(source) or _literal(_COMMAND, source)
        result = result._replace(kind="rejection")
    else:
        return
    yield patches.call(command, cwd, call_id)._replace(at=base.at)
    yield result


def _patch_in(source: str) -> str:
    return source if source.startswith("*** Begin Patch") else _literal(_PATCH, source)


def _literal(pattern: re.Pattern[str], source: str) -> str:
    """The source is JSON or JavaScript, and only a string in JSON's form is read."""
    try:
        return text_of(json.loads(found[1])) if (found := pattern.search(source)) else ""
    except ValueError:
        return ""
