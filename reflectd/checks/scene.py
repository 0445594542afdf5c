"""What the judge may ask about the moment of a call. The hook and the backtest each answer."""

from typing import Protocol

from reflectd.checks.acts import Change
from reflectd.checks.debts import Kind, Moment
from reflectd.checks.ignored import Ignored


class Scene(Protocol):
    """Each is asked only where the answer matters. None says that it cannot be known."""

    ignored: Ignored

    def latest(self, top: str, kind: Kind, key: str) -> Moment: ...

    def was_asked(self, check: str, top: str) -> bool:
        """Whether the check has asked for its edit since its command last ran there."""

    def was_reminded(self, check: str) -> bool: ...

    def branch(self, folder: str) -> str | None: ...

    def is_existing(self, change: Change) -> bool | None: ...

    def before(self, change: Change) -> str | None:
        """What the file holds as the call begins."""
