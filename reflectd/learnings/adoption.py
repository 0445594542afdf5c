"""Markdown files in .claude/learnings/ become learnings, and those follow later edits."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from reflectd.learnings import learning_files
from reflectd.learnings.learning_files import FOLDER, found
from reflectd.seeds import storage
from reflectd.seeds.record import Seed
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system.errors import ReflectdError

_CPU_SECONDS_FOR_A_HOOK = 0.1


class Adopted(Record):
    """So that a deleted seed stays deleted, and two worktrees' copies of a file are one seed."""

    digests: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By file name, then by worktree."""


def sync(project: Project) -> list[str]:
    """Returns a line for each file that could not be adopted."""
    paths = found(project)
    if not paths:
        return []
    problems = []
    with Adopted.editing(_record(project)) as adopted:
        for path in paths:
            try:
                _adopt(project, path, adopted)
            except (ReflectdError, OSError) as error:
                problems.append(f"{FOLDER}/{path.name} was not adopted: {error}")
    return problems


def learnings(project: Project) -> list[Seed]:
    """The open learnings as they will be after `sync`. For a hook: no lock, and no write."""
    give_up = time.thread_time() + _CPU_SECONDS_FOR_A_HOOK
    adopted = Adopted()
    coming: dict[str, Seed] = {}
    with suppress(ReflectdError, OSError):  # `status` names what cannot be read
        adopted = Adopted.load_or_new(_record(project))
        for path in reversed(found(project)):  # most names begin with a date
            if time.thread_time() > give_up:
                break
            with suppress(ReflectdError, OSError):
                if seed := _news(project, path, adopted)[1]:
                    coming[seed.id] = seed
    stored = [seed for seed in storage.learnings(project) if seed.id not in coming]
    return [*coming.values(), *stored]


def _record(project: Project) -> Path:
    return project.data / "adopted.json"


def _news(project: Project, path: Path, adopted: Adopted) -> tuple[str, Seed | None]:
    """The file's digest, and its seed if that has to be planted or brought up to date."""
    text = learning_files.text_of(path)
    digest = records.digest(text)[:16]
    known = adopted.digests.get(path.name, {})
    if not text or digest == known.get(project.worktree):
        return digest, None
    seed = learning_files.seed_of(project, path, text)
    is_copy = digest in known.values() and not storage.seeds_of(project).path_of(seed.id)
    return digest, None if is_copy else seed


def _adopt(project: Project, path: Path, adopted: Adopted) -> None:
    digest, seed = _news(project, path, adopted)
    shelf = storage.seeds_of(project)
    if seed and shelf.path_of(seed.id):
        with shelf.editing(seed.id) as stored:
            stored.title = seed.title
            stored.rationale = seed.rationale
            stored.restore()
    elif seed:
        storage.plant(project, seed)
    adopted.digests.setdefault(path.name, {})[project.worktree] = digest
