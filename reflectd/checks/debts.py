"""What a session owes: when it last edited each set of files, and last tried each step.

Only the latest moment of each is kept, so the same call may be noted twice and in any order.
"""

from collections.abc import Iterable

from pydantic import Field

from reflectd.store.records import Model

Moment = tuple[float, int]
"""A time, and a position that orders the calls of one instant."""

_NEVER: Moment = (-1, 0)
_MOST_UNSETTLED = 50


class Debts(Model):
    edited: dict[str, Moment] = Field(default_factory=dict)
    tried: dict[str, Moment] = Field(default_factory=dict)
    unsettled: dict[str, tuple[Moment, list[str]]] = Field(default_factory=dict)
    """By call: the edits that were let through. They count until they are known to have failed."""

    def is_owed(self, since: str, step: str, *, for_sure: bool = False) -> bool:
        paid = self.tried.get(step, _NEVER)
        if self.edited.get(since, _NEVER) > paid:
            return True
        if for_sure:
            return False
        return any(moment > paid and since in sets for moment, sets in self.unsettled.values())

    def note(self, moment: Moment, tried: Iterable[str] = (), edited: Iterable[str] = ()) -> None:
        for step in tried:
            self.tried[step] = max(moment, self.tried.get(step, _NEVER))
        for since in edited:
            self.edited[since] = max(moment, self.edited.get(since, _NEVER))

    def expect(self, call_id: str, moment: Moment, edited: Iterable[str]) -> None:
        self.settle(call_id, succeeded=True)
        if len(self.unsettled) >= _MOST_UNSETTLED:
            self.settle(next(iter(self.unsettled)), succeeded=True)
        self.unsettled[call_id] = moment, sorted(edited)

    def settle(self, call_id: str, *, succeeded: bool) -> None:
        if call_id not in self.unsettled:
            return
        moment, edited = self.unsettled.pop(call_id)
        if succeeded:
            self.note(moment, edited=edited)

    def drop_unsettled(self, before: float) -> None:
        """A host may record an edit that never ran under another id than its hook gave, or not."""
        self.unsettled = {
            call_id: (moment, edited)
            for call_id, (moment, edited) in self.unsettled.items()
            if moment[0] > before
        }
