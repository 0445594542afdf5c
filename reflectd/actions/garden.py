"""Planting, archiving and deleting seeds, with what that means for files and rules."""

from collections.abc import Iterable

from reflectd import display, records
from reflectd.actions.context import Context
from reflectd.claude.entries import Entry
from reflectd.project import Project
from reflectd.redact import redact
from reflectd.rules import book, gate
from reflectd.rules.section import Rule
from reflectd.seeds import adoption, cards, snapshot, store
from reflectd.seeds.record import Seed

_MOST_MENTIONS = 3


def plant(context: Context, seed: Seed, source: str = "") -> tuple[Seed, bool]:
    """For a seed that the user or their agent chose to keep."""
    if seed.kind == "proposal":
        seed.title = gate.admit(seed.title)
    session = context.caller.session
    source = source or ("agent" if session else "hand")
    seed.origin, turns = snapshot.take(source, session, context.transcript)
    return store.plant(context.project, seed, turns, renew=True)


def archive(context: Context, seed_id: str, outcome: str = "") -> Seed:
    """With an outcome, a learning counts as integrated, and its file goes."""
    adoption.sync(context.project)  # the seed must hold the file's last words
    with store.editing(context.project, seed_id) as seed:
        file = adoption.file_held_by(context.project, seed) if outcome else None
        seed.archived = seed.archived or records.now()
        seed.outcome = redact(outcome).strip() or seed.outcome
    if file:
        file.unlink()
    return seed


def restore(context: Context, seed_id: str) -> Seed:
    with store.editing(context.project, seed_id) as seed:
        store.restore(seed)
    return seed


def rule_to_retire(context: Context, seed: Seed) -> Rule | None:
    """The rule whose check this seed proposed, while it is still in the file."""
    if seed.kind != "observation" or not seed.rule:
        return None
    return book.read(context.project, context.config).find(seed.rule)


def touched_by(project: Project, edits: Iterable[Entry]) -> list[Seed]:
    """The seeds anchored in these files that the user has not yet heard of."""
    edited = {project.relative(edit.path): edit.at for edit in edits if edit.path}
    found = []
    for card in cards.read(project) if edited else ():
        times = [edited[path] for path in card.watched if path in edited]
        # The edits that led to a seed are no news.
        if not card.archived and any(at is None or at.timestamp() > card.tended for at in times):
            found.append(store.get(project, card.id))
    return found[:_MOST_MENTIONS]


def mention(seed: Seed) -> str:
    return f"the seed “{display.line(seed.title, 80)}” is about a file just edited (Ctrl-G)"


def mark_mentioned(project: Project, seeds: list[Seed]) -> None:
    for seed in seeds:
        with store.editing(project, seed.id) as stored:
            stored.mentioned = True
