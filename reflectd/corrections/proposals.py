"""The proposals that wait, and which of them each session's user has seen."""

from reflectd.corrections.offered import News as News
from reflectd.corrections.offered import Offered as Offered
from reflectd.corrections.offered import editing as editing
from reflectd.corrections.offered import load as load
from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project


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


def waiting_texts(project: Project) -> list[str]:
    return [card.title for card in cards.waiting(project, "proposal")]
