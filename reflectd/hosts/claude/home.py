"""What Claude Code keeps in its config folder."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reflectd.store import projects
from reflectd.system.errors import ReflectdError
from reflectd.text.jsonread import lookup, object_at, read_json

# The sessions of reflectd's own interactive agents have ids that open with this.
AGENT_SESSION_PREFIX = "5eed5eed"


def folder(env: Mapping[str, str] = os.environ) -> Path:
    return Path(env.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").absolute()


def state(config: Path, env: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """What the client remembers. By default that lies beside its config folder, and not in it."""
    is_beside = config == folder({}) and not env.get("CLAUDE_CONFIG_DIR")
    return read_json((config.parent if is_beside else config) / ".claude.json")


def checkout_of(start: Path) -> Path:
    """The top of the repository's main checkout, or outside git the folder itself."""
    for top in (start, *start.parents):
        if (top / ".git").exists():
            return projects.main_checkout(top) or top
    return start


def is_trusted(start: Path, env: Mapping[str, str] = os.environ) -> bool:
    known = object_at(state(folder(env), env), ["projects"])
    places = (start, *start.parents, checkout_of(start))
    return any(lookup(known, [str(p), "hasTrustDialogAccepted"]) for p in places)


def current_session() -> str:
    """The session whose agent runs this command."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def session_of_client(pid: int, env: Mapping[str, str] = os.environ) -> tuple[str, str]:
    """Its id and its folder. The editor is told neither, but it is the client's child."""
    known = about_client(pid, env)
    return str(known.get("sessionId", "")), str(known.get("cwd", ""))


def about_client(pid: int, env: Mapping[str, str]) -> dict[str, Any]:
    return read_json(folder(env) / "sessions" / f"{pid}.json")


def parked_client(env: Mapping[str, str]) -> int | None:
    """The agents view moves a conversation to a background session, and its first client stays."""
    job = Path(env.get("CLAUDE_JOB_DIR", "")).name
    for path in (folder(env) / "sessions").glob("*.json") if job else ():
        with suppress(ReflectdError, OSError, ValueError):  # it is being written, or has just gone
            if read_json(path).get("parkedJobId") == job:
                return int(path.stem)
    return None


def slug(root: Path) -> str:
    """How a folder's name opens among the transcripts. The client adds a hash to a long one."""
    # The client counts in UTF-16, where an emoji is two units.
    return re.sub(r"[^A-Za-z0-9]", lambda m: "--" if m[0] > "\uffff" else "-", str(root))[:200]
