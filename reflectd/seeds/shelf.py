"""A project's seeds of one class: a file each, and the archived ones in a folder of their own.

So whoever wants the open ones, as every hook does, pays nothing for the archive.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from reflectd.seeds import reading, snapshot
from reflectd.seeds.record import Seed
from reflectd.store import layout, records, upgrade
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError

S = TypeVar("S", bound=Seed)


class Shelf(Generic[S]):
    """Make one before taking a lock on seeds, for it may have to upgrade their folders."""

    def __init__(self, project: Project, record: type[S]) -> None:
        upgrade.ensure(project)
        self.project = project
        self.folder = project.data / record.FOLDER
        self._archive = layout.archive(project.data, record.FOLDER)
        self._record = record

    def unarchived(self, problems: list[str] | None = None) -> list[S]:
        """Freshest first."""
        return in_order(seed for seed in self.at_hand(problems) if not seed.archived)

    def at_hand(self, problems: list[str] | None = None) -> list[S]:
        """All outside the archive, and only to be read. A skipped file is named in `problems`."""
        return reading.remembered(self._record, self.folder, problems)

    def everything(self, problems: list[str] | None = None) -> list[S]:
        """With the archived ones last, and with what remains of deleted ones."""
        at_hand = self.at_hand(problems)
        put_away = self._record.load_all(self._archive, problems)
        misfiled = [seed.id for seed in at_hand if seed.archived]
        misfiled += [seed.id for seed in put_away if not seed.archived]
        if misfiled:  # by a kill, or by hand
            with suppress(ReflectdError, OSError), self.editing_many(misfiled):
                pass
        return in_order({seed.id: seed for seed in (*put_away, *at_hand)}.values())

    def listed(self, problems: list[str] | None = None) -> list[S]:
        return [seed for seed in self.everything(problems) if seed.is_listed]

    def has_archive(self, of_more_than: int = 0) -> bool:
        """It reads none of it."""
        if not self._archive.is_dir():
            return False
        with os.scandir(self._archive) as entries:
            return any(islice(entries, of_more_than, None))

    def path_of(self, seed_id: str) -> Path | None:
        if not re.fullmatch(layout.ID, seed_id):
            return None
        places = (folder / f"{seed_id}.json" for folder in (self.folder, self._archive))
        return next((path for path in places if path.exists()), None)

    def find(self, seed_id: str) -> S | None:
        """By its whole id, even if only its remains are there."""
        if not re.fullmatch(layout.ID, seed_id):
            return None
        # Readers take no lock, and the file may be on its way from either folder to the other.
        for folder in (self.folder, self._archive, self.folder):
            with suppress(FileNotFoundError):
                return self._record.load(folder / f"{seed_id}.json")
        return None

    def ids_from(self, prefix: str) -> list[str]:
        """Those that the user can mean by it."""
        wanted = prefix.strip().lower()
        if self.find(prefix):
            ids = [prefix]
        else:
            paths = (*self.folder.glob("*.json"), *self._archive.glob("*.json"))
            ids = sorted({path.stem for path in paths if wanted and path.stem.startswith(wanted)})
        return [one for one in ids if (seed := self.find(one)) and seed.is_listed]

    def get(self, prefix: str) -> S:
        seed = self.find(whole_id(prefix, self.ids_from(prefix)))
        if seed is None:
            raise ReflectdError(f"seed {prefix} has just been deleted")
        return seed

    @contextmanager
    def changing(self) -> Iterator[dict[str, S | None]]:
        """Stores the seeds that the block enters and deletes those entered as None, or neither."""
        changed: dict[str, S | None] = {}
        with upgrade.held_off(self.folder.with_suffix(".lock")), files.all_or_nothing():
            yield changed
            for seed_id, seed in changed.items():
                if seed:
                    self._store(seed)
                elif path := self.path_of(seed_id):
                    files.delete(path)
                if not (seed and seed.is_listed):
                    files.delete(snapshot.path_of(self.project, seed_id))

    @contextmanager
    def editing(self, prefix: str) -> Iterator[S]:
        with self.editing_many([prefix]) as [seed]:
            yield seed

    @contextmanager
    def editing_many(self, prefixes: Iterable[str]) -> Iterator[list[S]]:
        """If one cannot be saved, all stay as they were, as do the files that the block changed."""
        with self.changing() as changed:
            seeds = {seed.id: seed for seed in map(self.get, prefixes)}
            yield list(seeds.values())
            changed.update(seeds)

    def delete(self, ids: Iterable[str]) -> None:
        with self.changing() as changed:
            for seed in filter(None, map(self.find, ids)):
                changed[seed.id] = seed.remains()

    def _store(self, seed: S) -> None:
        """In an order by which a kill leaves one file, and never an open seed in the archive."""
        at_hand = self.folder / f"{seed.id}.json"
        put_away = self._archive / at_hand.name
        was_put_away = put_away.exists() and not at_hand.exists()
        if was_put_away and seed.archived:
            seed.save(put_away)
            return
        if was_put_away:
            files.move(put_away, at_hand)
        seed.save(at_hand)
        if seed.archived:
            if put_away.exists():
                files.move(put_away, layout.free_name(put_away))
            files.move(at_hand, put_away)


def holding(project: Project, seed: S) -> Shelf[S]:
    return Shelf(project, type(seed))


def in_order(seeds: Iterable[S]) -> list[S]:
    return sorted(seeds, key=rank, reverse=True)


def rank(seed: Seed) -> tuple[bool, datetime]:
    """The freshest ranks highest, and the archived lowest."""
    return not seed.archived, seed.tended


def whole_id(prefix: str, ids: list[str]) -> str:
    return prefix if prefix in ids else records.match_id("seed", prefix, ids)
