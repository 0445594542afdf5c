"""Listing a project's seeds. Only a file that has changed behind our back needs pydantic."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reflectd.seeds.card import FILTERS as FILTERS
from reflectd.seeds.card import ICONS as ICONS
from reflectd.seeds.card import Card as Card
from reflectd.seeds.index import Entry, Index, signature, stamp_of
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from reflectd.seeds.record import Seed

LEARNINGS_FOLDER = ".claude/learnings"
_ARCHIVED = 1 + Card._fields.index("archived")
_CPU_SECONDS_TO_CATCH_UP = 0.2


def folder(project: Project) -> Path:
    return project.data / "seeds"


def read(project: Project, problems: list[str] | None = None) -> list[Card]:
    """Freshest first, the archived last. A file that is skipped is named in `problems`."""
    seeds = folder(project)
    if not (stamp := stamp_of(seeds)):
        return []
    active, archive = _index(project, "active").load(), _index(project, "archive").load()
    entries = dict(_current(seeds, _names(seeds), archive.entries | active.entries))
    archived = {name: e for name, e in entries.items() if len(e) > 2 and e[_ARCHIVED]}
    archive.replace(0, archived)
    active.replace(stamp, {name: e for name, e in entries.items() if name not in archived})
    if problems is not None:
        problems += [entry[1] for entry in entries.values() if len(entry) == 2]
    return _in_order(entries.values())


def unarchived(project: Project) -> list[Card]:
    """For hooks: it writes nothing, and its cost does not depend on the archive."""
    seeds, active = folder(project), _index(project, "active").load()
    entries = dict(_current(seeds, active.entries, active.entries))
    if stamp_of(seeds) not in (0, active.stamp):
        entries.update(_current(seeds, _newcomers(seeds, active), {}))
    return [card for card in _in_order(entries.values()) if not card.archived]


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
    entries = {
        name: [signature((seeds / f"{name}.json").stat()), *seed.card] if seed else None
        for name, seed in changed.items()
    }
    if entries:
        _index(project, "active").append(before, stamp_of(seeds), entries)


def _index(project: Project, name: str) -> Index:
    return Index(project.data / "seeds.index" / name, " ".join(Card._fields))


def _names(seeds: Path) -> list[str]:
    return [name[:-5] for name in os.listdir(seeds) if name[-5:] == ".json" and name[0] != "."]


def _current(
    seeds: Path, names: Iterable[str], known: dict[str, Entry]
) -> Iterator[tuple[str, Entry]]:
    prefix = f"{seeds}/"
    for name in names:
        try:
            now = signature(os.stat(path := f"{prefix}{name}.json"))
        except OSError:
            continue
        entry = known.get(name)
        yield name, entry if entry and entry[0] == now else _examine(Path(path), now)


def _examine(path: Path, signed: int) -> Entry:
    from reflectd.seeds.record import Seed

    try:
        return [signed, *Seed.load(path).card]
    except ReflectdError as error:
        return [signed, str(error)]
    except OSError as error:
        return [0, str(error)]  # it may pass, so the file is tried again


def _newcomers(seeds: Path, active: Index) -> Iterator[str]:
    """Copied in by hand, or left by an older release. Those past the time wait for `read`."""
    give_up = time.thread_time() + _CPU_SECONDS_TO_CATCH_UP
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


def _in_order(entries: Iterable[Entry]) -> list[Card]:
    cards = [Card._make(entry[1:]) for entry in entries if len(entry) > 2]
    return sorted(cards, key=lambda card: (card.archived, -card.tended))
