"""Archiving, restoring and deleting seeds, with what that means for files and rules."""

import time
from collections.abc import Sequence

from reflectd.learnings import adoption, learning_files
from reflectd.seeds import cards, inbox
from reflectd.seeds.card import GROUPS
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.system import files


def ids_in(context: Context, group: str) -> list[str]:
    """`group` is a key of `GROUPS`."""
    now, hours = time.time(), context.config.seeds
    return [
        card.id
        for card in cards.read(context.project)
        if card.freshness(now, hours.fresh_hours, hours.stale_hours) in GROUPS[group]
    ]


def archive(context: Context, seed_id: str, outcome: str = "") -> Seed:
    return archive_many(context, [seed_id], outcome)[0]


def archive_many(context: Context, ids: Sequence[str], outcome: str = "") -> list[Seed]:
    """With an outcome, a learning counts as integrated, and its file goes if the seed holds it."""
    project = context.project
    if any(inbox.get(project, seed_id).origin.file for seed_id in ids):
        adoption.sync(project)  # the seed must hold the file's last words
    with inbox.editing_many(project, ids) as seeds:
        for seed in seeds:
            inbox.archive(seed, outcome)
            file = learning_files.file_of(project, seed) if outcome.strip() else None
            if file and not learning_files.why_it_stays(project, seed, file):
                files.delete(file)
    if len(seeds) > 1:
        cards.catch_up(project)
    return seeds


def why_its_file_stays(context: Context, seed: Seed) -> str:
    """Empty if the seed has no file, or no longer has one."""
    file = learning_files.file_of(context.project, seed)
    return learning_files.why_it_stays(context.project, seed, file) if file else ""


def restore(context: Context, ids: Sequence[str]) -> list[Seed]:
    with inbox.editing_many(context.project, ids) as seeds:
        for seed in seeds:
            inbox.restore(seed)
    return seeds
