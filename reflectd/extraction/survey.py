"""Going through a project's past sessions for a scan, with no model call."""

from pathlib import Path
from typing import NamedTuple

from reflectd.extraction import bookmarks, extract, words
from reflectd.extraction.bookmarks import Bookmark
from reflectd.extraction.words import Line
from reflectd.hosts import excluded_work, transcripts
from reflectd.jobs.record import Excerpt
from reflectd.sessions import replay
from reflectd.sessions.dice import Tally
from reflectd.store.projects import Project


class Surveyed(NamedTuple):
    path: Path
    tally: Tally
    lines: list[Line]
    excerpt: Excerpt
    is_unread: bool
    """It has words that no scan has read."""


def of_project(project: Project, unreadable: dict[Path, str]) -> list[Surveyed]:
    """The sessions with the most friction come first."""
    marks = bookmarks.load(project).scanned
    surveyed = []
    for path in transcripts.of_project(project):
        if cause := transcripts.why_unreadable(path):
            unreadable[path] = cause
        elif session := _of_session(path, marks):
            surveyed.append(session)
    return sorted(surveyed, key=lambda session: -session.tally.steers)


def _of_session(path: Path, marks: dict[str, Bookmark]) -> Surveyed | None:
    """A fork is read from where it stops repeating another session."""
    copied = transcripts.copied_bytes(path)
    reader = transcripts.reader(path, copied)
    entries = list(excluded_work.withheld(reader))
    if not any(entry.kind == "prompt" for entry in entries):
        return None
    lines = words.of_session(entries)
    session = transcripts.session_of(path)
    excerpt = extract.excerpt_of(
        reader,
        session,
        "scan",
        last=next((entry.at for entry in reversed(entries) if entry.at), None),
        said=[(line.quote, line.at) for line in lines],
    )
    is_unread = bool(lines) and _has_new_words(path, copied, marks.get(session))
    return Surveyed(path, replay.totals(entries), lines, excerpt, is_unread)


def _has_new_words(path: Path, copied: int, mark: Bookmark | None) -> bool:
    if mark is None:
        return True
    offset, since = bookmarks.unread(path, mark)
    rest = transcripts.reader(path, offset or copied, since=since)
    return any(entry.words for entry in excluded_work.withheld(rest))
