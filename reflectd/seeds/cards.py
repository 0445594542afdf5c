"""Listing a project's seeds. Only a file that has changed behind our back needs pydantic."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from reflectd.seeds.card import Card
from reflectd.seeds.index import Entries, Entry, Index, signature, stamp_of
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from reflectd.seeds.record import Seed

LEARNINGS_FOLDER = ".claude/learnings"
_ARCHIVED = 1 + Card._fields.index("archived")
_LARGE = 500
_CPU_SECONDS_FOR_A_HOOK = 0.2


def folder(project: Project) -> Path:
    return project.data / "seeds"


def lock(project: Project) -> AbstractContextManager[None]:
    return files.lock(project.data / "seeds.lock")


def read(project: Project, problems: list[str] | None = None, *, hurry: bool = False) -> list[Card]:
    """Freshest first, the archived last. A file that is skipped is named in `problems`.

    With `hurry`, a large inbox to which no file has come or gone is taken from the index alone. An
    edit that was saved in place then shows only after the next full reading.
    """
    seeds = folder(project)
    if not (stamp := stamp_of(seeds)):
        return []
    active, archive = _index(project, "active").load(), _index(project, "archive").load()
    known = archive.entries | active.entries
    if hurry and stamp == active.stamp and len(known) > _LARGE:
        others, archived = _by_archiving(known)
    else:
        others, archived = _by_archiving(_current(seeds, _names(seeds), known))
        archive.replace(0, archived)
        active.replace(stamp, others)
    if problems is not None:
        problems += [entry[1] for entry in others.values() if len(entry) == 2]
    return _in_order(others) + _in_order(archived)


def unarchived(project: Project) -> list[Card]:
    """For hooks: it writes nothing, and its cost does not depend on the archive."""
    active = _index(project, "active").load()
    return _in_order(_unarchived(folder(project), active, _CPU_SECONDS_FOR_A_HOOK))


def catch_up(project: Project) -> None:
    """After a reply, so that the next is quick. It keeps the archive out of the daemon's memory."""
    if stamp := stamp_of(folder(project)):
        active = _index(project, "active").load()
        active.replace(stamp, _unarchived(folder(project), active, float("inf")))


def waiting(project: Project, kind: str) -> list[Card]:
    return [card for card in unarchived(project) if card.kind == kind]


def has(project: Project, prefix: str) -> bool:
    names = _names(folder(project)) if folder(project).is_dir() else []
    return any(name.startswith((prefix, prefix.strip().lower())) for name in names)


def count(project: Project, fresh_hours: float, stale_hours: float) -> Counter[str]:
    """By freshness."""
    now = time.time()
    return Counter(card.freshness(now, fresh_hours, stale_hours) for card in read(project))


@contextmanager
def keeping_up(project: Project) -> Iterator[dict[str, "Seed | None"]]:
    """For a writer, who enters each seed that it has saved, and None for one it has deleted."""
    seeds = folder(project)
    before, changed = stamp_of(seeds), dict[str, "Seed | None"]()
    yield changed
    saved = {
        name: [signature((seeds / f"{name}.json").stat()), *seed.card]
        for name, seed in changed.items()
        if seed
    }
    others, archived = _by_archiving(saved)
    if archived:
        _index(project, "archive").append(0, 0, archived)
    if changed:
        entries = {name: others.get(name) for name in changed}
        _index(project, "active").append(before, stamp_of(seeds), entries)


def _index(project: Project, name: str) -> Index:
    return Index(project.data / "seeds.index" / name, " ".join(Card._fields))


def _names(seeds: Path) -> list[str]:
    return [name[:-5] for name in os.listdir(seeds) if name[-5:] == ".json" and name[0] != "."]


def _unarchived(seeds: Path, active: Index, seconds: float) -> Entries:
    entries = _current(seeds, active.entries, active.entries)
    if stamp_of(seeds) not in (0, active.stamp):
        entries |= _current(seeds, _newcomers(seeds, active, seconds), {})
    return _by_archiving(entries)[0]


def _current(seeds: Path, names: Iterable[str], known: Entries) -> Entries:
    entries: Entries = {}
    with suppress(FileNotFoundError):
        opened = os.open(seeds, os.O_RDONLY)  # so that its path is not looked up for every seed
        try:
            for name in names:
                try:
                    now = signature(os.stat(file := f"{name}.json", dir_fd=opened))
                except OSError:
                    continue
                entry = known.get(name)
                entries[name] = entry if entry and entry[0] == now else _examine(seeds / file, now)
        finally:
            os.close(opened)
    return entries


def _examine(path: Path, signed: int) -> Entry:
    from reflectd.seeds.record import Seed

    try:
        return [signed, *Seed.load(path).card]
    except ReflectdError as error:
        return [signed, str(error)]
    except OSError as error:
        return [0, str(error)]  # it may pass, so the file is tried again


def _newcomers(seeds: Path, active: Index, seconds: float) -> Iterator[str]:
    """Copied in by hand, or left by an older release. It stops after so much CPU time."""
    give_up = time.thread_time() + seconds
    is_archived = re.compile(rb'"archived":\s*"').search
    for name in _names(seeds):
        path = f"{seeds}/{name}.json"
        if time.thread_time() > give_up:
            return
        with suppress(OSError):
            if name not in active.entries and os.stat(path).st_ctime_ns >= active.stamp:
                with open(path, "rb", buffering=0) as file:
                    if not is_archived(file.readall()):
                        yield name


def _by_archiving(entries: Entries) -> tuple[Entries, Entries]:
    """The others, and the archived."""
    archived = {name: e for name, e in entries.items() if len(e) > 2 and e[_ARCHIVED]}
    others = (
        {name: e for name, e in entries.items() if name not in archived} if archived else entries
    )
    return others, archived


def _in_order(entries: Entries) -> list[Card]:
    cards = [tuple.__new__(Card, entry[1:]) for entry in entries.values() if len(entry) > 2]
    return sorted(cards, key=attrgetter("tended"), reverse=True)
