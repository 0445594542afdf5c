"""The record of the rules that have been proposed in a project, and of who has seen which."""

from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import Field

from reflectd.seeds import quote_marks
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record

_MOST_OFFERED = 1000
_MOST_SESSIONS = 50


class Offered(Model):
    seed: str
    text: str
    said: str = ""
    """Only in a file from release 2, until it is next tidied."""
    said_mark: str = ""
    """The seed alone holds the quote, so that it goes with the seed."""
    session: str = ""
    source: str = ""
    is_erased: bool = False
    """Its quote was deleted, and stays out of the turns that later seeds keep."""

    @property
    def mark(self) -> str:
        return self.said_mark or quote_marks.mark_of(self.said)

    def shares(self, seed: Seed) -> bool:
        """Whether both rest on the same words in the same session."""
        return (
            self.session == seed.origin.session
            and self.mark == quote_marks.mark_of(seed.said) != ""
        )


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
            said_mark=quote_marks.mark_of(seed.said),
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
