"""Archiving, restoring and deleting what is in the inbox. To archive a proposal is to reject it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from reflectd.corrections import drop_quotes, inbox, its_checks
from reflectd.corrections.record import Proposal
from reflectd.learnings import adoption, integrate
from reflectd.seeds.freshness import GROUPS
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.system import files


def ids_in(project: Project, group: str) -> list[str]:
    """`group` is a key of `GROUPS`."""
    return [one.seed.id for one in inbox.search([project]) if one.freshness in GROUPS[group]]


def archive(
    project: Project, prefixes: Sequence[str], outcome: str = "", *, integrated: bool = False
) -> list[Seed]:
    """The file of a learning that is `integrated` goes."""
    if any(inbox.get(project, prefix).origin.file for prefix in prefixes):
        adoption.sync(project)  # the seed must hold the file's last words
    with _editing(project, prefixes) as seeds:
        for seed in seeds:
            _set_drafts_aside(project, seed)
            seed.archive(outcome)
            if integrated:
                integrate.delete_its_file(project, seed)
    return seeds


def restore(project: Project, prefixes: Sequence[str]) -> list[Seed]:
    with _editing(project, prefixes) as seeds:
        for seed in seeds:
            seed.restore()
            if isinstance(seed, Proposal):
                its_checks.bring_back(project, seed)
    return seeds


def delete(project: Project, *ids: str) -> None:
    going = [inbox.get(project, seed_id) for seed_id in ids]
    drop_quotes.of_proposals(project, [seed for seed in going if isinstance(seed, Proposal)])
    shelves = inbox.shelves(project)
    with files.all_or_nothing():
        for seed in going:
            _set_drafts_aside(project, seed)
        for shelf in shelves:
            shelf.delete(ids)
    drop_quotes.after_deleting(project)


def _set_drafts_aside(project: Project, seed: Seed) -> None:
    if isinstance(seed, Proposal) and seed.state == "waiting":
        its_checks.set_aside(project, seed)


@contextmanager
def _editing(project: Project, prefixes: Sequence[str]) -> Iterator[list[Seed]]:
    """In the order asked for. If one cannot be saved, all stay as they were."""
    ids = list(dict.fromkeys(inbox.get(project, prefix).id for prefix in prefixes))
    shelves = inbox.shelves(project)
    with ExitStack() as stack:
        loaded: dict[str, Seed] = {}
        for shelf in shelves:
            own = [seed_id for seed_id in ids if seed_id not in loaded and shelf.path_of(seed_id)]
            loaded |= {seed.id: seed for seed in stack.enter_context(shelf.editing_many(own))}
        yield [loaded[seed_id] for seed_id in ids]
