"""What is owed, kept as the latest moment at which each thing that matters happened.

So the same call may be noted twice, and calls may be noted in any order.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import Field

from reflectd.checks.compiled import Compiled
from reflectd.store.records import Model

Moment = tuple[float, int]
"""A time, and a position that orders what happened at one instant."""
Kind = Literal["edited", "written", "tried", "paid", "failed", "ran"]
Latest = Callable[[Kind, str], Moment]

NEVER: Moment = (-1, 0)
MOST_PAYMENTS = 10
"""So many calls that paid a step are remembered, in case one fails later in the background."""


class Debts(Model):
    edited: dict[str, Moment] = Field(default_factory=dict)
    """By the key of a set of files whose edits make something owed."""
    written: dict[str, Moment] = Field(default_factory=dict)
    """By the key of a set in which an edit may be owed."""
    tried: dict[str, Moment] = Field(default_factory=dict)
    paid: dict[str, Moment] = Field(default_factory=dict)
    failed: dict[str, Moment] = Field(default_factory=dict)
    """These three by step. The last takes back what a command in the background seemed to pay."""
    ran: dict[str, Moment] = Field(default_factory=dict)
    """By the key of a check's commands."""

    def latest(self, kind: Kind, key: str) -> Moment:
        moments: dict[str, Moment] = getattr(self, kind)
        return moments.get(key, NEVER)

    def note(self, kind: Kind, key: str, moment: Moment) -> None:
        moments: dict[str, Moment] = getattr(self, kind)
        if moment > moments.get(key, NEVER):
            moments[key] = moment


class Owed(NamedTuple):
    steps: tuple[str, ...] = ()
    edit: bool = False
    were_tried: bool = False
    """Each of those steps ran since the last edit, and failed or was refused."""

    @property
    def is_anything(self) -> bool:
        return bool(self.steps) or self.edit


def owed(check: Compiled, latest: Latest, began: Moment) -> Owed:
    """An edit is owed only for what was edited after `began`."""
    edited = latest("edited", check.since_key)
    steps = tuple(step for step in check.steps if edited > _paid(latest, step))
    is_unwritten = check.wanted is not None and latest("written", check.wanted_key) <= began
    were_tried = bool(steps) and all(latest("tried", step) > edited for step in steps)
    return Owed(steps, is_unwritten and edited > began, were_tried)


def _paid(latest: Latest, step: str) -> Moment:
    paid = latest("paid", step)
    return paid if paid > latest("failed", step) else NEVER
