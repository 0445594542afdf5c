"""What a report holds."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from reflectd.hosts import skills
from reflectd.text import display, front_matter

_CHARACTERS_A_TOKEN = 4


class Series:
    """A total, and its share in each week. The last week ends today."""

    def __init__(self, days: int) -> None:
        self._days = days
        self._today = date.today()
        self.weeks = [0.0] * -(-days // 7)

    def add(self, when: date | datetime, amount: float = 1) -> bool:
        """Returns whether it falls in the period."""
        day = when.astimezone().date() if isinstance(when, datetime) else when
        ago = (self._today - day).days
        if is_within := 0 <= ago < self._days:
            self.weeks[-1 - ago // 7] += amount
        return is_within

    @property
    def total(self) -> float:
        return sum(self.weeks)


@dataclass
class RuleCount:
    id: str
    text: str
    project: str
    """Empty for a rule that holds in all."""
    recurrences: int
    ever: int
    checks: list[tuple[str, str]]
    """Those that are on, by their keys in `Report.checks`."""
    missing_files: list[str]
    place: str
    """Where the user must edit it, if it is hand-written."""


@dataclass
class CheckCount:
    id: str
    project: str
    on: bool
    undecided: bool = False
    stopped: int = 0
    held: int = 0
    reminded: int = 0
    followed: int = 0
    """The agent then did what the check asked."""
    ignored: int = 0
    asked: int = 0
    overridden: int = 0
    """The user let the call run."""

    @property
    def fired(self) -> int:
        return self.stopped + self.held + self.reminded


class Step(NamedTuple):
    """Something to do next."""

    kind: str
    id: str
    project: str
    why: str
    command: str

    @classmethod
    def for_proposals(cls, waiting: int) -> "Step":
        why = f"{display.count(waiting, 'proposed rule')} in the inbox"
        return cls("proposals", "", "", why, "reflectd menu")

    @classmethod
    def for_checks(cls, project: str, ids: list[str]) -> "Step":
        why = f"You have not decided on {', '.join(ids)}"
        return cls("undecided", "", project, why, "reflectd check on --all")


@dataclass
class Report:
    days: int
    projects: list[str]
    series: defaultdict[str, Series]
    counts: Counter[str] = field(default_factory=Counter)
    spend: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    characters: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """Added up over all the sessions."""
    rules: dict[tuple[str, str], RuleCount] = field(default_factory=dict)
    checks: dict[tuple[str, str], CheckCount] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    history: dict[str, Any] | None = None
    """On one project's first day: the sessions that there are, counted by reflectd or not."""
    first_step: Step | None = None

    @property
    def start(self) -> datetime:
        return datetime.combine(date.today() - timedelta(self.days - 1), time()).astimezone()

    def tokens(self) -> dict[str, int]:
        """In the mean session, by where they come from."""
        sessions = max(1, self.series["sessions"].total)
        each = {key: self.characters[key] / sessions for key in ("notes", "nudges", "rules")}
        each["skills"] = _skill_characters()
        return {key: round(size / _CHARACTERS_A_TOKEN) for key, size in each.items()}


def _skill_characters() -> int:
    """A client lists the skills that a model may start by itself."""
    heads = (front_matter.head_of(text) for text in skills.rendered().values())
    listed = (head for head in heads if "disable-model-invocation: true" not in head)
    return sum(len(line) for head in listed for line in re.findall("(?m)^description: (.*)", head))
