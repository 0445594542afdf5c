"""Which proposals each session's user has been shown, and which are still news to them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from pydantic import Field

from reflectd.checks.trials import Turn
from reflectd.store import upgrade
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record

_MOST_SESSIONS = 50
_MOST_A_SESSION = 20


class Correction(Model):
    quote_mark: str
    """Of the words that the agent quoted, before they were widened."""
    turn: Turn | None = None
    """None if the agent had made no call before."""


class News(Model):
    unseen: list[str] = Field(default_factory=list)
    """The ids of proposals, and of seeds that ask for a check."""
    last_shown: list[str] = Field(default_factory=list)
    """The proposals that a bare `/reflectd:keep` takes."""
    offered: list[str] = Field(default_factory=list)
    """The proposals and drafts that its lines have shown, the latest last."""
    corrected: dict[str, Correction] = Field(default_factory=dict)
    """By the id of its proposal, or of the rule that the user said again."""


class Seen(Record):
    sessions: dict[str, News] = Field(default_factory=dict)


def in_session(project: Project, session: str) -> News:
    return Seen.load_or_new(_path(project)).sessions.get(session, News())


def announce(project: Project, session: str, seed_id: str) -> None:
    """It is shown at the turn's end, unless the session's last line showed it."""
    with _editing_news(project, session) as news:
        if seed_id not in (*news.unseen, *news.last_shown):
            news.unseen.append(seed_id)


def note_correction(project: Project, session: str, subject: str, correction: Correction) -> bool:
    """Returns whether it is news, and not the agent's second run for the same correction."""
    with _editing_news(project, session) as news:
        earlier = news.corrected.pop(subject, None)
        is_news = earlier is None or earlier.turn != correction.turn
        news.corrected = dict([*news.corrected.items(), (subject, correction)][-_MOST_A_SESSION:])
    return is_news


def hand_over(project: Project, session: str, proposal_id: str, successor: str) -> None:
    """The correction behind a proposal that has given way is now its successor's."""
    with _editing_news(project, session) as news:
        if proposal_id in news.corrected:
            news.corrected[successor] = news.corrected.pop(proposal_id)


def forget_offer(project: Project, session: str, offer_id: str) -> None:
    with _editing_news(project, session) as news:
        news.offered = [each for each in news.offered if each != offer_id]


def show_again(project: Project, proposal_id: str) -> None:
    """Its terms have changed, and nobody may keep it on the strength of the old line."""
    with _editing(project) as seen:
        for news in seen.sessions.values():
            if proposal_id in news.last_shown:
                news.last_shown.remove(proposal_id)
                news.unseen.append(proposal_id)


def mark_shown(
    project: Project,
    session: str,
    ids: list[str],
    proposal_ids: list[str],
    draft_ids: list[str],
    *,
    same_turn: bool,
) -> None:
    offers = [*draft_ids, *proposal_ids]
    with _editing_news(project, session) as news:
        earlier = [each for each in news.offered if each not in offers]
        news.offered = [*earlier, *offers][-_MOST_A_SESSION:]
        news.unseen = [seed_id for seed_id in news.unseen if seed_id not in ids]
        if same_turn:
            news.last_shown = list(dict.fromkeys([*news.last_shown, *proposal_ids]))
        elif proposal_ids:
            news.last_shown = proposal_ids


@contextmanager
def _editing_news(project: Project, session: str) -> Iterator[News]:
    with _editing(project) as seen:
        news = seen.sessions.pop(session, News())
        yield news
        seen.sessions = dict([*seen.sessions.items(), (session, news)][-_MOST_SESSIONS:])


def _editing(project: Project) -> AbstractContextManager[Seen]:
    return Seen.editing(_path(project))


def _path(project: Project) -> Path:
    upgrade.ensure(project)
    return project.data / "seen.json"
