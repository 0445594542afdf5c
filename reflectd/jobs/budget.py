"""What jobs cost each day. It is on disk, so a restart does not lift the cap."""

from datetime import date, timedelta
from pathlib import Path

from pydantic import Field

from reflectd.jobs.record import Job
from reflectd.store import activity
from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_KEPT = timedelta(days=31)
_REMEMBERED_JOBS = 50


class CapReached(ReflectdError):
    def __init__(self, estimate: float, cap: float) -> None:
        cause = f"background jobs have reached today's cap of {display.dollars(cap)}"
        if estimate > cap > 0:
            cause = (
                f"reading a session could cost {display.dollars(estimate)}, "
                f"which is over today's cap of {display.dollars(cap)}"
            )
        super().__init__(f"{cause}; `reflectd config set budget.daily_usd N` changes it")


class Spend(Record):
    days: dict[date, float] = Field(default_factory=dict)
    """By background jobs."""
    asked: dict[date, float] = Field(default_factory=dict)
    """By the jobs that the user started, which have no cap."""
    settled: list[str] = Field(default_factory=list)
    """The latest jobs, for one may be ended again after a crash."""

    def add(self, day: date, amount: float, *, background: bool) -> None:
        days = self.days if background else self.asked
        for old in [known for known in days if known <= day - _KEPT]:
            del days[old]
        days[day] = max(0.0, round(days.get(day, 0.0) + amount, 8))


def _path() -> Path:
    return paths.data() / "spend.json"


def spent(day: date, *, background: bool = True) -> float:
    spend = Spend.load_or_new(_path())
    return (spend.days if background else spend.asked).get(day, 0.0)


def check(estimate: float, cap: float) -> None:
    if cap == 0 or spent(date.today()) + estimate > cap:
        raise CapReached(estimate, cap)


def reserve(job: Job, cap: float) -> None:
    """In case of a crash, a background job books its estimate first, and the difference later."""
    with Spend.editing(_path()) as spend:
        check(job.estimate_usd, cap)
        spend.add(date.today(), job.estimate_usd, background=True)


def settle(job: Job) -> None:
    """Where the cost is unknown, the estimate stands."""
    if job.started is None or job.cost_usd is None:
        return
    with Spend.editing(_path()) as spend:
        if job.id in spend.settled:
            return
        spend.settled = [*spend.settled, job.id][-_REMEMBERED_JOBS:]
        day = job.started.astimezone().date()
        spend.add(day, job.cost_usd - job.estimate_usd, background=job.background)
    who = "background" if job.background else "asked"
    activity.note(job.project, "spend", job.session, who, job.cost_usd)
