"""What Codex keeps in its config folder."""

import json
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# A UUID of version 7, which opens with the time at which it was made.
_THREAD = r"(0[0-9a-f]{7})-([0-9a-f]{4})-7[0-9a-f-]{21}"
_DAY = 86_400
ARCHIVE = "archived_sessions"
_NAME = re.compile(r"rollout-(\d{4})-(\d\d)-(\d\d)T.*\.jsonl(?:\.zst)?")


def folder(env: Mapping[str, str] = os.environ) -> Path:
    own = env.get("CODEX_HOME")
    return Path(os.path.abspath(own) if own else Path(env.get("HOME") or Path.home(), ".codex"))


def folder_of(transcript: str) -> Path:
    """One daemon serves the sessions of any number of config folders."""
    parents = Path(transcript).parents
    if len(parents) > 4 and parents[3].name == "sessions":
        return parents[4]
    if len(parents) > 1 and parents[0].name == ARCHIVE:
        return parents[1]
    return folder()


def ours(folder: Path) -> Path:
    """The sandbox keeps the config folder read-only, even for a session that starts above it."""
    return folder / "skills" / "reflectd"


def launcher(folder: Path) -> Path:
    return ours(folder) / "bin" / "reflectd"


def transcripts_of(folder: Path, thread: str) -> list[Path]:
    """Oldest first. Going back to an earlier prompt continues a session in a new file."""
    if not (parts := re.fullmatch(_THREAD, thread)):
        return []
    first = time.strftime("%Y/%m/%d", time.gmtime(int(parts[1] + parts[2], 16) / 1000 - _DAY))
    return transcripts(folder, first, named=f"-{thread}")


def transcripts(folder: Path, first: str = "", last: str = "9999", named: str = "") -> list[Path]:
    """Those begun on these days, oldest first, archived or not. Some may be compressed."""
    found = []
    for place in (*days(folder, first, last), folder / ARCHIVE):
        for name in _names(place):
            day = _NAME.fullmatch(name) if named in name else None
            if day and first <= "/".join(day.groups()) <= last:
                found.append(place / name)
    return sorted(found, key=lambda path: path.name)


def day_of(transcript: Path) -> str:
    day = _NAME.fullmatch(transcript.name)
    return "/".join(day.groups()) if day else ""


def thread_of(transcript: Path) -> str:
    thread = re.search(_THREAD, transcript.name)
    return thread[0] if thread else ""


def _names(place: Path) -> list[str]:
    try:
        return os.listdir(place)
    except OSError:
        return []


def days(folder: Path, first: str, last: str = "9999") -> list[Path]:
    """The transcripts lie in folders such as 2026/12/26, by local time."""
    every = (folder / "sessions").glob("*/*/*")
    return [day for day in every if first <= "/".join(day.parts[-3:]) <= last]


def opening(transcript: Path) -> dict[str, Any]:
    """What the first row says of the session, or nothing."""
    try:
        with transcript.open("rb") as file:
            row = json.loads(file.readline(2**20))
        return dict(row["payload"]) if row["type"] == "session_meta" else {}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def is_a_persons(opening: Mapping[str, Any]) -> bool:
    """Not `codex exec`, a subagent, or one of the client's own helpers."""
    source = opening.get("source")
    is_scripted = source == "exec" or opening.get("originator") == "codex_exec"
    return bool(opening) and not is_scripted and not isinstance(source, dict)
