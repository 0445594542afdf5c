"""Finding and reading the transcripts of any host."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Protocol

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Parser, Reader, Row, rows
from reflectd.hosts import Host
from reflectd.store import activity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display


class Transcripts(Protocol):
    def is_first_row(self, row: Row) -> bool:
        """Whether a transcript that opens with this row is this host's."""

    def parser(self, *, subagents: bool) -> Parser: ...

    def session_of(self, path: Path) -> str: ...

    def started_in(self, path: Path) -> str:
        """The folder in which the session began."""

    def of_session(self, session: str) -> Path | None: ...

    def under(self, folder: Path) -> Iterable[Path]:
        """Those of the sessions that a person began in `folder` or below it."""

    def subagents_of(self, path: Path) -> Iterable[Path]: ...

    def copied_bytes(self, path: Path) -> int:
        """How much of a fork repeats another transcript that is still there."""


def host_of(path: Path) -> Host:
    first = next((row for row, _ in islice(rows(path), 20) if row), {})
    return next((host for host in hosts.ALL if host.transcripts.is_first_row(first)), hosts.DEFAULT)


def reader(
    path: Path,
    offset: int = 0,
    seen: Iterable[int] = (),
    since: datetime | None = None,
    *,
    subagents: bool = False,
) -> Reader:
    return Reader(path, host_of(path).transcripts.parser(subagents=subagents), offset, seen, since)


def tail(path: Path, size: int) -> Reader:
    return reader(path, max(0, path.stat().st_size - size))


def read(path: Path, problems: list[str] | None = None) -> list[Entry]:
    """A whole transcript that the user named."""
    found = list(whole := reader(path))
    if whole.unparsed and problems is not None:
        problems.append(f"{path}: skipped {display.count(whole.unparsed, 'line')} of bad JSON")
    if not found and path.stat().st_size and not any("type" in (r or ()) for r, _ in rows(path)):
        titles = " or ".join(host.title for host in hosts.ALL)
        raise ReflectdError(f"{path} is not a {titles} transcript (JSON lines in UTF-8)")
    return found


def with_subagents(path: Path) -> Iterator[Entry]:
    """The session with its subagents' calls and results, in the order of time."""
    paths = [path, *host_of(path).transcripts.subagents_of(path)]
    never = datetime.min.replace(tzinfo=UTC)
    return heapq.merge(*(reader(p, subagents=True) for p in paths), key=lambda e: e.at or never)


def session_of(path: Path) -> str:
    return host_of(path).transcripts.session_of(path)


def copied_bytes(path: Path) -> int:
    return host_of(path).transcripts.copied_bytes(path)


def of_project(project: Project) -> list[Path]:
    """The transcripts of people's sessions in any folder of the project, newest first."""
    folders, found = project.folders(), []
    # Another repository may stand where this one was, so those that reflectd saw go by their ids.
    seen = activity.sessions(project)
    for kept in (host.transcripts for host in hosts.ALL):
        paths = {path for folder in folders for path in kept.under(folder)}
        seen = seen - set(map(kept.session_of, paths))
        paths.update(filter(None, map(kept.of_session, seen)))
        found += [path for path in paths if not opting_out.is_excluded(kept.started_in(path))]
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)
