"""reflectd's entries in hooks.json, and whether the user has trusted them.

Codex asks for trust again when an entry's command, timeout or position changes. So an entry is
appended once and then left alone, and all that an upgrade changes is inside the script.
"""

import hashlib
import json
import re
import shlex
from pathlib import Path
from typing import Any

from reflectd import hosts
from reflectd.hosts import hook_script
from reflectd.hosts.codex import settings
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit, jsonread
from reflectd.text.jsonread import lookup

# Event: seconds. Codex warns at every start if SessionEnd is given more than three.
HOOKED = {"SessionStart": 5, "Stop": 5, "SubagentStart": 5, "SubagentStop": 5, "SessionEnd": 3}
TRUST_REMEDY = "start `codex`, and trust them when it asks or under /hooks"


def path(folder: Path) -> Path:
    return folder / "hooks.json"


def script() -> Path:
    return hook_script.path(hosts.named("codex"))


def entry(script: Path, seconds: int) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "command": shlex.quote(str(script)), "timeout": seconds}]}


def with_ours(text: str, file: Path, added: list[list[str]]) -> str:
    """`added` gains the containers that were not there."""
    for keys in (["hooks"], *(["hooks", event] for event in HOOKED)):
        empty: object = [] if keys[1:] else {}
        if (found := lookup(jsonread.parse(text, file), keys)) is None:
            text = jsonedit.put(text, keys, empty)
            added.append(keys)
        elif not isinstance(found, type(empty)):
            raise ReflectdError(
                f"{file}: {'.'.join(keys)} has the wrong type; mend it and try again"
            )
    for event, seconds in HOOKED.items():
        if (wanted := entry(script(), seconds)) not in _entries(jsonread.parse(text, file), event):
            text = jsonedit.push(_without(text, file, event), ["hooks", event], wanted)
    return text


def without_ours(text: str, file: Path, added: list[list[str]]) -> str:
    for event in HOOKED:
        text = _without(text, file, event)
    for keys in sorted(added, key=len, reverse=True):
        if lookup(jsonread.parse(text, file), keys) in ([], {}):
            text = jsonedit.drop(text, keys)
    return text


def missing(folder: Path) -> list[str]:
    content = jsonread.read_json(path(folder))
    return [event for event in HOOKED if not any(map(_ours_in, _entries(content, event)))]


def hindrance(folder: Path, root: Path, events: list[str]) -> str:
    """Why Codex would not run those of our hooks that are in the file."""
    known, content = settings.in_force(folder, root, root), jsonread.read_json(path(folder))
    if lookup(known, ["features", "hooks"]) is False:
        return "Codex's hooks are switched off; run `codex features enable hooks`"
    for event in events:
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for position, group in enumerate(_entries(content, event)):
            for hook in _ours_in(group):
                place = f"{name}:{position}:{group['hooks'].index(hook)}"
                keys = (f"{path(each)}:{place}" for each in (folder.resolve(), folder))
                state = next(
                    filter(None, (lookup(known, ["hooks", "state", k]) for k in keys)), None
                )
                if lookup(state, ["enabled"]) is False:
                    return f"the {event} hook is switched off in Codex; switch it on under /hooks"
                if lookup(state, ["trusted_hash"]) != _hash(name, group, hook):
                    return f"Codex skips reflectd's hooks until they are trusted; {TRUST_REMEDY}"
    return ""


def _hash(event: str, group: dict[str, Any], hook: dict[str, Any]) -> str:
    """As Codex computes it. reflectd only compares: trust is the user's to give."""
    identity = group | {"event_name": event, "hooks": [{"async": False} | hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _without(text: str, file: Path, event: str) -> str:
    """The user may have put a hook of their own beside ours."""
    for group in filter(_ours_in, _entries(jsonread.parse(text, file), event)):
        text = jsonedit.pull(text, ["hooks", event], group)
        if theirs := [hook for hook in group["hooks"] if hook not in _ours_in(group)]:
            text = jsonedit.push(text, ["hooks", event], group | {"hooks": theirs})
    return text


def _entries(content: dict[str, Any], event: str) -> list[Any]:
    return found if isinstance(found := lookup(content, ["hooks", event]), list) else []


def _ours_in(group: object) -> list[dict[str, Any]]:
    hooks = found if isinstance(found := lookup(group, ["hooks"]), list) else []
    ending = "/".join(script().parts[-2:])
    return [hook for hook in hooks if ending in str(lookup(hook, ["command"]))]
