"""Finding seeds by their words, in one project or in all. Loads without pydantic."""

import time
from typing import TYPE_CHECKING, NamedTuple

from reflectd.config import raw
from reflectd.hosts import spool
from reflectd.seeds import cards
from reflectd.seeds.card import Card
from reflectd.sessions import survey
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from reflectd.seeds.record import Seed


class Found(NamedTuple):
    project: Project
    card: Card
    freshness: str


def find(where: list[Project], words: str = "", problems: list[str] | None = None) -> list[Found]:
    """Those that have each of the words in their title or rationale, in any letter case."""
    now, (fresh, stale) = time.time(), _hours()
    wanted = _plain(words).split() if words else []
    found = [
        Found(project, card, card.freshness(now, fresh, stale))
        for project in where
        for card in cards.read(project, problems)
        if not wanted or _has_all(card, wanted)
    ]
    if len(where) > 1:
        found.sort(key=lambda one: (one.card.archived, -one.card.tended))
    return found


def get_anywhere(here: Project, prefix: str) -> tuple[Project, "Seed"]:
    """From this project if it has the id, and otherwise from the one other project that does."""
    from reflectd.seeds import inbox

    holders = [] if cards.has(here, prefix) else survey.with_the_others(here)
    holders = [project for project in holders if cards.has(project, prefix)] or [here]
    if len(holders) > 1:
        names = " and ".join(map(projects.name_of, holders))
        raise ReflectdError(f"{names} each have a seed {prefix!r}; run this in one of them")
    return holders[0], inbox.get(holders[0], prefix)


def adopt_files(project: Project) -> list[str]:
    """Returns a line for each learnings file that could not be adopted."""
    if not (project.root / cards.LEARNINGS_FOLDER).is_dir():
        return []
    if spool.is_the_only_way():  # the daemon adopts them
        return []
    from reflectd.learnings import adoption

    return adoption.sync(project)


def _hours() -> tuple[float, float]:
    table = raw.read()["seeds"]
    if isinstance(table, dict) and len(table) == 2:
        fresh, stale = table["fresh_hours"], table["stale_hours"]
        if {type(fresh), type(stale)} <= {int, float} and 0 < fresh <= stale:
            return fresh, stale
    from reflectd.config.loading import load_config

    checked = load_config().seeds  # names the setting at fault
    return checked.fresh_hours, checked.stale_hours


def _has_all(card: Card, words: list[str]) -> bool:
    text = _plain(f"{card.title} {card.rationale}")
    return all(word in text or word == card.id for word in words)


def _plain(text: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFKC", text).casefold()
