"""Reading transcripts, which are large, still growing and not always well formed."""

import json
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from reflectd import display, limits
from reflectd.claude import entries, home
from reflectd.claude.entries import Entry
from reflectd.errors import ReflectdError
from reflectd.project import Project


class Reader:
    """Yields the entries after `offset`, and moves `offset` past each whole row."""

    def __init__(
        self, path: Path, offset: int = 0, seen: Iterable[int] = (), since: datetime | None = None
    ) -> None:
        self.path = path
        self.since = since
        self.offset = offset
        self.unparsed = 0
        # The client writes some rows again, as when it resumes. Ordered, oldest first.
        self.seen = dict.fromkeys(seen)

    def __iter__(self) -> Iterator[Entry]:
        for row in self.rows():
            found = entries.parse(row)
            if found and row.get("uuid"):
                key = zlib.crc32(ascii((row["uuid"], row.get("timestamp"))).encode())
                if key in self.seen:
                    continue
                self.seen[key] = None
            yield from (e for e in found if not (self.since and e.at and e.at < self.since))

    def rows(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
                try:
                    row = json.loads(line)
                except (ValueError, RecursionError):
                    if not line.endswith(b"\n") and len(line) < limits.TRANSCRIPT_LINE_BYTES:
                        return  # still being written
                    row, self.unparsed = None, self.unparsed + bool(line.strip())
                self.offset += len(line)
                if isinstance(row, dict):
                    yield row


def tail(path: Path, size: int) -> Reader:
    return Reader(path, max(0, path.stat().st_size - size))


def read(path: Path, problems: list[str] | None = None) -> list[Entry]:
    """A whole transcript that the user named."""
    found = list(reader := Reader(path))
    if reader.unparsed and problems is not None:
        problems.append(f"{path}: skipped {display.count(reader.unparsed, 'line')} of bad JSON")
    if not found and path.stat().st_size and not any("type" in r for r in Reader(path).rows()):
        raise ReflectdError(f"{path} is not a Claude Code transcript (JSON lines in UTF-8)")
    return found


def cost(path: Path) -> float | None:
    """What the client booked for the session when it last quit."""
    totals = [row.get("totalCostUSD") for row in tail(path, 2**20).rows()]
    return next((total for total in reversed(totals) if isinstance(total, int | float)), None)


def copy_until(path: Path, offset: int, copy: Path) -> None:
    with path.open("rb") as source, copy.open("wb") as target:
        for line in source:
            offset -= len(line)
            if offset < 0:
                break
            target.write(line)


def copied_bytes(path: Path) -> int:
    """How much of a fork repeats another transcript that is still there."""
    reader, ends = Reader(path), {}
    for row in reader.rows():
        if row.get("type") == "assistant":
            ends[str(row.get("requestSessionId") or row.get("sessionId"))] = reader.offset
    others = (end for owner, end in ends.items() if home.transcript_of(owner) not in (None, path))
    return max(others, default=0)


def of_project(project: Project) -> list[Path]:
    """The transcripts of people's sessions in any folder of the project, newest first."""
    found = set()
    for root in _worktrees(project):
        for path in (home.folder() / "projects").glob(f"{home.slug(root)}*/*.jsonl"):
            first = next((row for row in Reader(path).rows() if row.get("cwd")), {})
            is_here = Path(str(first.get("cwd"))).is_relative_to(root)
            is_scripted = str(first.get("entrypoint")).startswith("sdk")
            is_agent = path.name.startswith((home.AGENT_SESSION_PREFIX, "agent-"))
            if is_here and not is_scripted and not is_agent:
                found.add(path)
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def _worktrees(project: Project) -> set[Path]:
    if not (project.root / ".git").exists():
        return {project.root}
    command = ["git", "-C", str(project.root), "worktree", "list", "--porcelain"]
    listed = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    return {project.root} | {Path(row[9:]) for row in listed if row.startswith("worktree ")}
