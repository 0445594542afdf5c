"""What jobs cost each day. It is on disk, so a restart does not lift the cap."""

from datetime import date, timedelta
from pathlib import Path

from pydantic import Field

from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display

CAP_REACHED = "background jobs have reached today's cap"
_KEPT = timedelta(days=31)


class CapReached(ReflectdError):
    pass


class Spend(Record):
    days: dict[date, float] = Field(default_factory=dict)
    """By background jobs."""
    asked: dict[date, float] = Field(default_factory=dict)
    """By the jobs that the user started, which have no cap."""


def _path() -> Path:
    return paths.data() / "spend.json"


def spent(day: date, *, background: bool = True) -> float:
    spend = Spend.load_or_new(_path())
    return (spend.days if background else spend.asked).get(day, 0.0)


def check(day: date, estimate: float, cap: float) -> None:
    if cap == 0 or spent(day) + estimate > cap:
        raise CapReached(
            f"{CAP_REACHED} of {display.dollars(cap)}; "
            "`reflectd config set budget.daily_usd N` changes it"
        )


def book(day: date, amount: float, *, background: bool = True) -> None:
    """In case of a crash, a background job books its estimate first, and the difference later."""
    with Spend.editing(_path()) as spend:
        days = spend.days if background else spend.asked
        for old in [known for known in days if known <= day - _KEPT]:
            del days[old]
        days[day] = max(0.0, round(days.get(day, 0.0) + amount, 8))
