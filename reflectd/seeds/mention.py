"""Telling the user of a seed whose file has just been edited."""

from reflectd.conversation.entries import Entry
from reflectd.seeds import storage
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


def mark_mentioned(project: Project, seeds: list[Seed]) -> None:
    for seed in seeds:
        with storage.seeds_of(project).editing(seed.id) as stored:
            stored.mentioned = True
