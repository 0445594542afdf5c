"""Telling the user of a seed whose file has just been edited, or that has gone stale."""

from reflectd.config.model import Seeds
from reflectd.conversation.entries import Entry
from reflectd.seeds import storage
from reflectd.seeds.freshness import freshness
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.text import display

_MOST_MENTIONS = 3


def touched_by(project: Project, edits: list[Entry]) -> list[Seed]:
    """The seeds anchored in these files that the user has not yet heard of."""
    edited = {project.relative(edit.path): edit.at for edit in edits if edit.path}
    if not edited:
        return []
    unmentioned = (seed for seed in storage.seeds_of(project).unarchived() if not seed.mentioned)
    found = []
    for seed in unmentioned:
        times = [edited[anchor.path] for anchor in seed.anchors if anchor.path in edited]
        # The edits that led to a seed are no news.
        if any(at is None or at > seed.tended for at in times):
            found.append(seed)
    return found[:_MOST_MENTIONS]


def mention(seed: Seed) -> str:
    return f"the seed “{display.line(seed.title, 80)}” is about a file just edited (Ctrl-G)"


def oldest_stale(project: Project, settings: Seeds) -> str:
    """Empty if none is stale."""
    seeds = storage.seeds_of(project).unarchived()
    stale = [seed for seed in seeds if freshness(seed, settings) == "stale"]
    if not stale:
        return ""
    oldest = max(stale, key=lambda seed: seed.age)
    named = f"💤 “{display.line(oldest.title, 60)}” ({display.age(oldest.age)})"
    if len(stale) == 1:
        return f"{named} has gone stale; Ctrl-G has it"
    return f"{named} is the oldest of {len(stale):,} stale seeds; Ctrl-G has them"


def mark_mentioned(project: Project, seeds: list[Seed]) -> None:
    for seed in seeds:
        with storage.seeds_of(project).editing(seed.id) as stored:
            stored.mentioned = True
