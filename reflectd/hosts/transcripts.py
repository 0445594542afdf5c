"""Finding and reading the transcripts of any host."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice
from pathlib import Path

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Reader, has_rows, rows
from reflectd.hosts import Host
from reflectd.hosts.host import Extra
from reflectd.store import activity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_NEVER = datetime.min.replace(tzinfo=UTC)
_ENTRIES_A_REPORT = 500
_MOST_NAMED = 5
# A session that ends before its first prompt leaves fewer rows than this.
_ROWS_OF_A_CONVERSATION = 10


def host_of(path: Path) -> Host:
    first = next((row for row, _ in islice(rows(path), 20) if row), {})
    return next((host for host in hosts.ALL if host.transcripts.is_first_row(first)), hosts.DEFAULT)


def reader(
    path: Path,
    offset: int = 0,
    seen: Iterable[int] = (),
    since: datetime | None = None,
) -> Reader:
    return Reader(path, host_of(path).transcripts.parser(subagents=False), offset, seen, since)


def tail(path: Path, size: int) -> Reader:
    return reader(path, max(0, path.stat().st_size - size))


def read(path: Path, problems: list[str] | None = None) -> list[Entry]:
    """A whole transcript that the user named."""
    require_readable(path)
    found = list(whole := reader(path))
    if whole.unparsed and problems is not None:
        problems.append(f"{path}: skipped {display.count(whole.unparsed, 'line')} of bad JSON")
    return found


def require_readable(path: Path) -> None:
    if cause := why_unreadable(path):
        raise ReflectdError(f"{path}: {cause}")


def why_unreadable(path: Path) -> str:
    """Empty for a file that can be read, though the session in it may be empty."""
    if cause := _why_no_rows(path):
        return cause
    whole = reader(path)
    if next(iter(whole), None):
        return ""
    is_long = any(islice(rows(path), _ROWS_OF_A_CONVERSATION, None))
    if is_long or whole.unparsed or whole.misshapen:
        is_subagents = any(with_subagents(path))
        return "" if is_subagents else "its rows are in a form that reflectd does not know"
    return ""


def _why_no_rows(path: Path) -> str:
    try:
        with path.open("rb") as file:
            is_empty = not file.read(1)
    except OSError as error:
        return error.strerror or "it does not open"
    if is_empty or has_rows(path):
        return ""
    titles = " or ".join(host.title for host in hosts.ALL)
    return f"it is not a {titles} transcript (JSON lines in UTF-8)"


def unreadable(paths: Iterable[Path]) -> dict[Path, str]:
    """With the cause, those of these sessions' files and their subagents' that cannot be read."""
    found = {}
    for path in paths:
        if cause := why_unreadable(path):
            found[path] = cause
            continue
        for file in host_of(path).transcripts.subagents_of(path):
            if cause := _why_no_rows(file):
                found[file] = cause
    return found


def name_unreadable(found: dict[Path, str]) -> list[str]:
    """Lines for the user."""
    lines = [display.line(f"⚠ Not read: {path}: {cause}") for path, cause in found.items()]
    if len(lines) > _MOST_NAMED:
        return [*lines[:_MOST_NAMED], f"⚠ Nor were {len(lines) - _MOST_NAMED:,} more."]
    return lines


def files_of(path: Path) -> list[Path]:
    return [path, *filter(has_rows, host_of(path).transcripts.subagents_of(path))]


def with_subagents(
    path: Path, progress: Callable[[int], object] | None = None, extras: Container[Extra] = ()
) -> Iterator[Entry]:
    """The session's and its subagents' shell calls, edits and results, in the order of time.

    `progress` takes the bytes that have been read.
    """
    parser = partial(host_of(path).transcripts.parser_of_calls, extras)
    readers = [Reader(each, parser()) for each in files_of(path)]

    def report(step: int) -> None:
        if progress and step % _ENTRIES_A_REPORT == 0:
            progress(sum(each.offset for each in readers))

    # A session may have hundreds of subagents, so each file stays closed until its time has come.
    heap: list[tuple[datetime, int, Entry | None, Iterator[Entry]]] = []
    for number, each in enumerate(readers):
        begins = _time_of_first(Reader(each.path, parser())) if number else _NEVER
        heapq.heappush(heap, (begins, number, None, iter(each)))
    for step in count():
        if not heap:
            return
        at, number, entry, rest = heapq.heappop(heap)
        if entry:
            yield entry
        if not heap:  # no other file is left to take turns with
            for later_step, later in enumerate(rest):
                yield later
                report(later_step)
        elif entry := next(rest, None):
            heapq.heappush(heap, (entry.at or at, number, entry, rest))
        else:
            readers[number].seen.clear()
        report(step)


def _time_of_first(entries: Iterable[Entry]) -> datetime:
    first = next(iter(entries), None)
    return first.at if first and first.at else _NEVER


def session_of(path: Path) -> str:
    return host_of(path).transcripts.session_of(path)


def copied_bytes(path: Path) -> int:
    return host_of(path).transcripts.copied_bytes(path)


def of_project(project: Project, *, scripted: bool = False) -> list[Path]:
    """The transcripts of people's sessions in any folder of the project, newest first.

    Some may be `unreadable`.
    """
    folders = project.folders()
    found = []
    # Another repository may stand where this one was, so those that reflectd saw go by their ids.
    seen = activity.sessions(project)
    for kept in (host.transcripts for host in hosts.ALL):
        paths = {path for folder in folders for path in kept.under(folder, scripted=scripted)}
        seen = seen - set(map(kept.session_of, paths))
        paths.update(filter(None, map(kept.of_session, seen)))
        found += [path for path in paths if not opting_out.is_excluded(kept.started_in(path))]
    return sorted(found, key=lambda path: path.lstat().st_mtime, reverse=True)
