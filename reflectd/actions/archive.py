"""Archiving and restoring seeds, with what that means for files and rules."""

from reflectd.actions.context import Context
from reflectd.rules import book
from reflectd.rules.section import Rule
from reflectd.seeds import adoption, inbox
from reflectd.seeds.record import Seed
from reflectd.store import records
from reflectd.text.redact import redact


def archive(context: Context, seed_id: str, outcome: str = "") -> Seed:
    """With an outcome, a learning counts as integrated, and its file goes."""
    adoption.sync(context.project)  # the seed must hold the file's last words
    with inbox.editing(context.project, seed_id) as seed:
        file = adoption.file_held_by(context.project, seed) if outcome else None
        seed.archived = seed.archived or records.now()
        seed.outcome = redact(outcome).strip() or seed.outcome
    if file:
        file.unlink()
    return seed


def restore(context: Context, seed_id: str) -> Seed:
    with inbox.editing(context.project, seed_id) as seed:
        inbox.restore(seed)
    return seed


def rule_to_retire(context: Context, seed: Seed) -> Rule | None:
    """The rule whose check this seed proposed, while it is still in the file."""
    if seed.kind != "observation" or not seed.rule:
        return None
    return book.read(context.project, context.config).find(seed.rule)
