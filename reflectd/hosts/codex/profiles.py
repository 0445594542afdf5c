"""Codex's permission profiles.

Only the sandbox can keep a command from reading a path. So where a profile denies any path, Codex
runs even the commands that a rule allows inside the sandbox.
"""

import json
import mmap
from pathlib import Path
from typing import Any

from reflectd.hosts.codex import settings
from reflectd.text.jsonread import lookup

_DENYING = ("deny", "none")


def chosen(known: dict[str, Any]) -> dict[str, Any]:
    """The profile that these settings choose, with all that it inherits from the user's others.

    It keeps `extends` only where that ends in one of Codex's own profiles.
    """
    profile: dict[str, Any] = {}
    name = known.get("default_permissions", ":read-only")
    unused = dict(known.get("permissions", {}))
    while name in unused:
        parent = unused.pop(name)
        profile = settings.merged(parent, profile)
        name = parent.get("extends")
    return profile | {"extends": name}


def denied_by_settings(folder: Path, root: Path) -> list[str]:
    """The paths that a new session in this project would be denied, as the user wrote them."""
    if not _uses_a_profile(folder, root):
        return []
    known = settings.in_force(folder, root, root)
    try:
        return _denied(chosen(known).get("filesystem", {}))
    except (TypeError, ValueError, AttributeError):  # Codex itself refuses such settings
        return []


def file_of(folder: Path, root: Path) -> Path:
    """The strongest settings that define a profile."""
    layers = reversed(settings.layers(folder, root, root))
    return settings.path(
        next((one for one in layers if "permissions" in settings.own(one)), folder)
    )


def _uses_a_profile(folder: Path, root: Path) -> bool:
    """A `sandbox_mode` overrules the profile of a weaker layer."""
    for layer in map(settings.own, reversed(settings.layers(folder, root, root))):
        if "default_permissions" in layer:
            return True
        if "sandbox_mode" in layer:
            return False
    return False


def _denied(access: dict[str, Any]) -> list[str]:
    found = []
    for path, each in access.items():
        if isinstance(each, dict):
            found += _denied(each)
        elif each in _DENYING:
            found.append(path)
    return found


def denied_in_session(transcript: Path) -> list[str]:
    """As of its latest turn. Unlike the settings, that takes in flags and /permissions."""
    keys = ["payload", "permission_profile", "file_system", "entries"]
    entries = lookup(_latest_context(transcript), keys)
    if not isinstance(entries, list):
        return []
    return [_named(each["path"]) for each in entries if each["access"] in _DENYING]


def _named(place: dict[str, Any]) -> str:
    return str(place.get("path") or place.get("pattern") or f":{lookup(place, ['value', 'kind'])}")


def _latest_context(transcript: Path) -> object:
    try:
        with transcript.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with content:
            mark = content.rfind(b'"type":"turn_context"')
            if mark < 0:
                return None
            content.seek(content.rfind(b"\n", 0, mark) + 1)
            return json.loads(content.readline())
    except (OSError, ValueError):
        return None
