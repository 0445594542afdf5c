"""When a hand-written line, which has no date, was written."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from reflectd.rules.sources import Sources
from reflectd.system import git

LineTimes = dict[Path, dict[int, int]]
"""By file and line, the time of the commit that wrote it."""


def ask(sources: Sources) -> LineTimes:
    found: LineTimes = {}
    loaded = {file.path for host in sources.hosts for file in sources.loaded(host)}
    with suppress(git.Unanswered):
        for path in loaded:
            found[path] = git.authored_at(path)
    return found


def written_at(file: Path, line: int, authored: LineTimes) -> datetime:
    """The latest moment at which the line can have been written."""
    saved = file.stat().st_mtime
    committed = authored.get(file, {}).get(line, saved)
    return datetime.fromtimestamp(min(saved, committed), UTC)
