"""Codex's own list of its threads, which knows those whose transcripts cannot be read."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any


def opening(folder: Path, thread: str) -> dict[str, Any]:
    """As much as it has of what the transcript's first row would say."""
    import sqlite3  # the daemon's memory is short, and it seldom needs this

    for path in folder.glob("state_*.sqlite"):
        address = f"{path.as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, 1, uri=True)) as index:
            query = "select cwd, source from threads where id = ?"
            for cwd, source in index.execute(query, [thread]):
                is_a_subagent = str(source).startswith("{")
                return {} if is_a_subagent else {"id": thread, "cwd": cwd, "source": source}
    return {}
