"""Where the client keeps its transcripts."""

import re
from collections.abc import Iterator
from pathlib import Path

from reflectd.conversation.reader import Row, has_rows, rows
from reflectd.hosts.claude import home
from reflectd.hosts.claude.call_rows import CallParser
from reflectd.hosts.claude.rows import Parser
from reflectd.hosts.host import Gap

GAPS: dict[Gap, str] = {
    "changes": "Claude Code shows what a script changed only in auto mode with Opus, "
    "or with `bashEditDiffEnabled` in your settings.",
}


def is_first_row(row: Row) -> bool:
    return "sessionId" in row


def parser(*, subagents: bool) -> Parser | CallParser:
    return CallParser() if subagents else Parser()


def session_of(path: Path) -> str:
    return path.stem


def started_in(path: Path) -> str:
    return str(_first_in_a_folder(path).get("cwd", ""))


def _first_in_a_folder(path: Path) -> Row:
    try:
        return next((row for row, _ in rows(path) if row and row.get("cwd")), {})
    except OSError:
        return {}


def of_session(session: str) -> Path | None:
    if not re.fullmatch(r"[\w-]+", session):
        return None
    return next((home.folder() / "projects").glob(f"*/{session}.jsonl"), None)


def under(folder: Path, *, scripted: bool = False) -> Iterator[Path]:
    for path in (home.folder() / "projects").glob(f"{home.slug(folder)}*/*.jsonl"):
        first = _first_in_a_folder(path)
        if first:
            is_here = Path(str(first["cwd"])).is_relative_to(folder)
        else:  # only its place tells whose it is
            is_here = path.parent.name == home.slug(folder) and not has_rows(path)
        is_scripted = str(first.get("entrypoint")).startswith("sdk")
        is_agent = path.name.startswith((home.AGENT_SESSION_PREFIX, "agent-"))
        if is_here and (scripted or not is_scripted) and not is_agent:
            yield path


def subagents_of(path: Path) -> list[Path]:
    return sorted((path.with_suffix("") / "subagents").rglob("agent-*.jsonl"))


def copied_bytes(path: Path) -> int:
    ends = {
        str(row.get("requestSessionId") or row.get("sessionId")): end
        for row, end in rows(path)
        if row and row.get("type") == "assistant"
    }
    others = (end for owner, end in ends.items() if of_session(owner) not in (None, path))
    return max(others, default=0)


def cost(path: Path) -> float | None:
    """What the client booked for the session when it last quit."""
    last = rows(path, max(0, path.stat().st_size - 2**20))
    totals = [row.get("totalCostUSD") for row, _ in last if row]
    return next((total for total in reversed(totals) if isinstance(total, int | float)), None)
