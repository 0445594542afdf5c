"""Which rules have been proposed in a project, and which of them each session's user has seen."""

from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import Field

from reflectd.seeds import inbox
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record

_MOST_OFFERED = 1000
_MOST_SESSIONS = 50


class Offered(Model):
    seed: str
    text: str
    said: str = ""
    session: str = ""
    source: str = ""

    def shares(self, seed: Seed) -> bool:
        """Whether both rest on the same words in the same session."""
        return self.said == seed.said != "" and self.session == seed.origin.session


class News(Model):
    """The ids of seeds."""

    unseen: list[str] = Field(default_factory=list)
    last_shown: list[str] = Field(default_factory=list)


class Proposals(Record):
    offered: dict[str, Offered] = Field(default_factory=dict)
    """By the rule's text. It outlives the seed, so that a purge brings no rejected rule back."""
    sessions: dict[str, News] = Field(default_factory=dict)

    def note(self, key: str, seed: Seed) -> None:
        origin = seed.origin
        self.offered[key] = Offered(
            seed=seed.id,
            text=seed.title,
            said=seed.said,
            session=origin.session,
            source=origin.source,
        )
        self.offered = dict(list(self.offered.items())[-_MOST_OFFERED:])

    def show_again(self, seed_id: str) -> None:
        """Its terms have changed, and nobody may keep it on the strength of the old line."""
        for news in self.sessions.values():
            if seed_id in news.last_shown:
                news.last_shown.remove(seed_id)
                news.unseen.append(seed_id)

    def announce(self, session: str, seed_id: str) -> None:
        news = self.sessions.pop(session, News())
        news.unseen = list(dict.fromkeys([*news.unseen, seed_id]))
        self.sessions = dict([*self.sessions.items(), (session, news)][-_MOST_SESSIONS:])


def _path(project: Project) -> Path:
    return project.data / "proposals.json"


def load(project: Project) -> Proposals:
    return Proposals.load_or_new(_path(project))


def editing(project: Project) -> AbstractContextManager[Proposals]:
    return Proposals.editing(_path(project))


def if_waiting(project: Project, seed_id: str) -> Seed | None:
    seed = inbox.get(project, seed_id) if inbox.path_of(project, seed_id).exists() else None
    return seed if seed and not seed.archived else None


def unseen(project: Project, session: str) -> list[Seed]:
    ids = load(project).sessions.get(session, News()).unseen
    return [seed for seed_id in ids if (seed := if_waiting(project, seed_id))]


def last_shown(project: Project, session: str) -> list[str]:
    return load(project).sessions.get(session, News()).last_shown


def mark_shown(project: Project, session: str, seeds: list[Seed], *, same_turn: bool) -> None:
    with editing(project) as proposals:
        news, ids = proposals.sessions.setdefault(session, News()), [seed.id for seed in seeds]
        news.unseen = [seed_id for seed_id in news.unseen if seed_id not in ids]
        if shown := [seed.id for seed in seeds if seed.kind == "proposal"]:
            news.last_shown = list(dict.fromkeys(news.last_shown * same_turn + shown))
