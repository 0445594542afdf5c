"""Seeds and proposals together, as the `seed` commands and the menu list them."""

import unicodedata
from datetime import datetime
from typing import Any, NamedTuple

from reflectd.config.loading import load_config
from reflectd.corrections import storage as proposals
from reflectd.corrections.record import Proposal
from reflectd.seeds import shelf
from reflectd.seeds import storage as seeds
from reflectd.seeds.freshness import freshness, place_in_a_list
from reflectd.seeds.record import Seed
from reflectd.seeds.shelf import Shelf
from reflectd.sessions import survey
from reflectd.store import projects, upgrade
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError


class Found(NamedTuple):
    project: Project
    seed: Seed
    freshness: str


def shelves(project: Project) -> list[Shelf[Any]]:
    """In the order in which their locks are taken."""
    return [proposals.proposals_of(project), seeds.seeds_of(project)]


def unarchived(project: Project, problems: list[str] | None = None) -> list[Seed]:
    """Freshest first. A file that is skipped is named in `problems`."""
    _refile_copies(project)
    return shelf.in_order(seed for each in shelves(project) for seed in each.unarchived(problems))


def listed(project: Project, problems: list[str] | None = None) -> list[Seed]:
    """With the archived ones, last."""
    _refile_copies(project)
    return shelf.in_order(seed for each in shelves(project) for seed in each.listed(problems))


def find(project: Project, seed_id: str) -> Seed | None:
    """By its whole id."""
    found = (each.find(seed_id) for each in shelves(project))
    return next((seed for seed in found if seed and seed.is_listed), None)


def get(project: Project, prefix: str) -> Seed:
    holders = {seed_id: each for each in shelves(project) for seed_id in each.ids_from(prefix)}
    seed_id = shelf.whole_id(prefix, list(holders))
    seed: Seed = holders[seed_id].get(seed_id)
    if _is_misfiled(seed):
        upgrade.run(project)
        return proposals.proposals_of(project).get(seed_id)
    return seed


def get_anywhere(here: Project, prefix: str) -> tuple[Project, Seed]:
    """From this project if it has the id, and otherwise from the one other project that does."""
    if _has(here, prefix):
        return here, get(here, prefix)
    holders = [project for project in survey.with_the_others(here) if _has(project, prefix)]
    if len(holders) > 1:
        names = " and ".join(map(projects.name_of, holders))
        raise ReflectdError(f"{names} each have a seed {prefix!r}; run this in one of them")
    holder = holders[0] if holders else here
    return holder, get(holder, prefix)


def search(where: list[Project], words: str = "", problems: list[str] | None = None) -> list[Found]:
    """Those that have each of the words in their title or rationale, in any letter case."""
    settings = load_config().seeds
    wanted = _plain(words).split()
    found = []
    for project in where:
        matching = (seed for seed in listed(project, problems) if _has_all(seed, wanted))
        found += [Found(project, seed, freshness(seed, settings)) for seed in matching]
    return sorted(found, key=_rank, reverse=True)


def _rank(one: Found) -> tuple[int, datetime]:
    return -place_in_a_list(one.freshness), one.seed.tended


def _refile_copies(project: Project) -> None:
    if any(map(_is_misfiled, seeds.seeds_of(project).at_hand())):
        upgrade.run(project)


def _is_misfiled(seed: Seed) -> bool:
    """Someone has put a proposal's file among the seeds, from a backup for example."""
    return seed.kind == "proposal" and not isinstance(seed, Proposal)


def _has(project: Project, prefix: str) -> bool:
    return any(each.ids_from(prefix) for each in shelves(project))


def _has_all(seed: Seed, words: list[str]) -> bool:
    if not words:
        return True
    text = _plain(f"{seed.title} {seed.rationale}")
    return all(word in text or word == seed.id for word in words)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
