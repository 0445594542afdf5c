"""How far a model has read each of a project's sessions, so that no request is made twice."""

from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, Field

from reflectd.conversation import reader
from reflectd.jobs.record import Excerpt
from reflectd.store import upgrade
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record


class Bookmark(Model):
    offset: int
    fingerprint: int | None = None
    last: AwareDatetime | None = None


class Bookmarks(Record):
    """A scan reads for other things than an extraction, and so has bookmarks of its own."""

    extracted: dict[str, Bookmark] = Field(default_factory=dict)
    scanned: dict[str, Bookmark] = Field(default_factory=dict)


def load(project: Project) -> Bookmarks:
    return Bookmarks.load_or_new(_path(project))


def unread(path: Path, mark: Bookmark) -> tuple[int, datetime | None]:
    """The offset and the time to read from. In a file that was cut back, only the time holds."""
    is_intact = mark.offset <= path.stat().st_size
    if is_intact and mark.fingerprint in (None, reader.fingerprint(path, mark.offset)):
        return mark.offset, None
    if mark.last is None:
        return 0, None
    return 0, mark.last + timedelta(microseconds=1)


def mark_read(project: Project, *excerpts: Excerpt) -> None:
    with Bookmarks.editing(_path(project)) as known:
        for excerpt in excerpts:
            marks = known.scanned if excerpt.use == "scan" else known.extracted
            old = marks.get(excerpt.session)
            if not (old and old.last and excerpt.last and excerpt.last < old.last):
                marks[excerpt.session] = Bookmark(
                    offset=excerpt.end, fingerprint=excerpt.fingerprint, last=excerpt.last
                )


def _path(project: Project) -> Path:
    upgrade.ensure(project)
    return project.data / "bookmarks.json"
