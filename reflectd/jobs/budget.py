"""The daily cap on background jobs. It is on disk, so a restart does not lift it."""

from datetime import date, timedelta
from pathlib import Path

from pydantic import Field

from reflectd import display, paths
from reflectd.errors import ReflectdError
from reflectd.records import Record

CAP_REACHED = "background jobs have reached today's cap"
_KEPT = timedelta(days=31)


class CapReached(ReflectdError):
    pass


class Spend(Record):
    days: dict[date, float] = Field(default_factory=dict)


def _path() -> Path:
    return paths.data() / "spend.json"


def spent(day: date) -> float:
    return Spend.load_or_new(_path()).days.get(day, 0.0)


def check(day: date, estimate: float, cap: float) -> None:
    if cap == 0 or spent(day) + estimate > cap:
        raise CapReached(
            f"{CAP_REACHED} of {display.dollars(cap)}; "
            "`reflectd config set budget.daily_usd N` changes it"
        )


def book(day: date, amount: float) -> None:
    """In case of a crash, a job books its estimate first, and the difference at its end."""
    with Spend.editing(_path()) as spend:
        spend.days = {known: total for known, total in spend.days.items() if known > day - _KEPT}
        spend.days[day] = max(0.0, round(spend.days.get(day, 0.0) + amount, 8))
