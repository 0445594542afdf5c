"""Lines that wait for the user's next session in a project, and are shown once."""

from collections import Counter
from collections.abc import Callable
from datetime import date

from pydantic import Field

from reflectd.store.projects import Project
from reflectd.store.records import Record

_MOST = 4


class Notices(Record):
    waiting: list[str] = Field(default_factory=list)
    last_posted: dict[str, date] = Field(default_factory=dict)
    counts: dict[str, int] = Field(default_factory=dict)


def post(project: Project, line: str, *, daily: str = "") -> None:
    """A line with a `daily` topic is dropped if that topic has come up today."""
    with Notices.editing(project.data / "notices.json") as notices:
        if daily:
            if notices.last_posted.get(daily) == date.today():
                return
            notices.last_posted[daily] = date.today()
        if line not in notices.waiting:
            notices.waiting = [*notices.waiting, line][-_MOST:]


def add_up(project: Project, counts: Counter[str], describe: Callable[[Counter[str]], str]) -> None:
    """One line for all that has been counted since the user last saw it."""
    with Notices.editing(project.data / "notices.json") as notices:
        if (unseen := describe(Counter(notices.counts))) in notices.waiting:
            notices.waiting.remove(unseen)
            counts = counts + Counter(notices.counts)
        if line := describe(counts):
            notices.counts = dict(counts)
            notices.waiting = [*notices.waiting, line][-_MOST:]


def days_since(project: Project, topic: str) -> float:
    last = Notices.load_or_new(project.data / "notices.json").last_posted.get(topic)
    return abs(date.today() - last).days if last else float("inf")


def came_up(project: Project, topic: str) -> None:
    with Notices.editing(project.data / "notices.json") as notices:
        notices.last_posted[topic] = date.today()


def waiting(project: Project) -> list[str]:
    return Notices.load_or_new(project.data / "notices.json").waiting


def shown(project: Project, lines: list[str]) -> None:
    with Notices.editing(project.data / "notices.json") as notices:
        notices.waiting = [line for line in notices.waiting if line not in lines]
