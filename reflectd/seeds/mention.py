"""Telling the user of a seed whose file has just been edited."""

from collections.abc import Iterable

from reflectd.conversation.entries import Entry
from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.text import display

_MOST_MENTIONS = 3


def touched_by(project: Project, edits: Iterable[Entry]) -> list[Seed]:
    """The seeds anchored in these files that the user has not yet heard of."""
    edited = {project.relative(edit.path): edit.at for edit in edits if edit.path}
    found = []
    for card in cards.unarchived(project) if edited else ():
        times = [edited[path] for path in card.watched if path in edited]
        # The edits that led to a seed are no news.
        if any(at is None or at.timestamp() > card.tended for at in times):
            found.append(inbox.get(project, card.id))
    return found[:_MOST_MENTIONS]


def mention(seed: Seed) -> str:
    return f"the seed “{display.line(seed.title, 80)}” is about a file just edited (Ctrl-G)"


def mark_mentioned(project: Project, seeds: list[Seed]) -> None:
    for seed in seeds:
        with inbox.editing(project, seed.id) as stored:
            stored.mentioned = True
