"""What Claude Code keeps in its config folder."""

import json
import os
import re
from pathlib import Path
from typing import Any

# The sessions of reflectd's own interactive agents have ids that open with this.
AGENT_SESSION_PREFIX = "5eed5eed"


def folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def read_json(path: Path) -> dict[str, Any]:
    """One of the client's own files, or nothing: none is ours to complain about."""
    try:
        content = json.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def known_folders() -> dict[str, Any]:
    """Each folder that the client has been started in, with what it remembers of it."""
    state = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    return dict(read_json(state).get("projects") or {})


def is_trusted(start: Path) -> bool:
    known = known_folders()
    return any(known.get(str(p), {}).get("hasTrustDialogAccepted") for p in (start, *start.parents))


def current_session() -> str:
    """The session whose agent runs this command."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def session_of_client(pid: int) -> tuple[str, str]:
    """Its id and its folder. The editor is told neither, but it is the client's child."""
    known = read_json(folder() / "sessions" / f"{pid}.json")
    return str(known.get("sessionId", "")), str(known.get("cwd", ""))


def slug(root: Path) -> str:
    """How a folder's name opens among the transcripts. The client adds a hash to a long one."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(root))[:200]


def instructions_file(root: Path) -> Path:
    """The client loads AGENTS.md only where there is no CLAUDE.md, so a new one would hide it."""
    candidates = (root / "CLAUDE.md", root / ".claude/CLAUDE.md", root / "AGENTS.md")
    return next((path for path in candidates if os.path.lexists(path)), candidates[0])
