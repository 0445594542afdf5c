"""reflectd's entries in hooks.json, and whether the user has trusted them.

Codex asks for trust again when an entry's command, timeout or position changes.
"""

import hashlib
import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.hosts import hook_script, portable
from reflectd.hosts.codex import settings
from reflectd.hosts.items import Hooks
from reflectd.text.jsonread import list_at, lookup, read_json

# Event: seconds. Codex warns at every start if SessionEnd is given more than three.
HOOKED = {"SessionStart": 5, "Stop": 5, "SubagentStart": 5, "SubagentStop": 5, "SessionEnd": 3}
_TRUST_REMEDY = "start `codex`, and trust them when it asks or under /hooks"


class _Registered(NamedTuple):
    """One of our hooks, as Codex's record of trust knows it."""

    place: str
    digest: str


def path(folder: Path) -> Path:
    return folder / "hooks.json"


def script() -> Path:
    return hook_script.path("codex")


def item(folder: Path) -> Hooks:
    groups = {event: group(event, seconds) for event, seconds in HOOKED.items()}
    return Hooks(path(folder), script(), groups, check="trust", needs_trust=True)


def group(event: str, seconds: int) -> dict[str, Any]:
    """The user's own shell reads the command, and that may be fish."""
    line = portable.hook("codex", tells=event == "SessionStart")
    command = shlex.join(["/bin/sh", "-c", line])
    return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}


def hindrance(folder: Path, root: Path, events: list[str]) -> str:
    """Why Codex would not run those of our hooks that are in the file."""
    known = settings.in_force(folder, root, root)
    if lookup(known, ["features", "hooks"]) is False:
        return "Codex's hooks are switched off; run `codex features enable hooks`"
    for event in events:
        for hook in _registered(folder, event):
            state = _state(known, folder, hook.place)
            if lookup(state, ["enabled"]) is False:
                return f"the {event} hook is switched off in Codex; switch it on under /hooks"
            if lookup(state, ["trusted_hash"]) != hook.digest:
                return f"Codex skips reflectd's hooks until they are trusted; {_TRUST_REMEDY}"
    return ""


def _registered(folder: Path, event: str) -> Iterator[_Registered]:
    name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
    for position, found in enumerate(list_at(read_json(path(folder)), ["hooks", event])):
        for hook in item(folder).ours_in(found):
            place = f"{name}:{position}:{found['hooks'].index(hook)}"
            yield _Registered(place, _digest(name, found, hook))


def _state(known: dict[str, Any], folder: Path, place: str) -> object:
    for spelling in (folder.resolve(), folder):
        if state := lookup(known, ["hooks", "state", f"{path(spelling)}:{place}"]):
            return state
    return None


def _digest(event: str, found: dict[str, Any], hook: dict[str, Any]) -> str:
    """As Codex computes it. reflectd only compares: trust is the user's to give."""
    identity = found | {"event_name": event, "hooks": [{"async": False} | hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
