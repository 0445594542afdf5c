"""A project's log of what happened, from which `report` counts."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.store.projects import Project
from reflectd.system import files

KEPT_DAYS = 400
_MONTH_BYTES = 4 * 2**20  # some 40,000 lines
OfChecks = Literal["stopped", "asked", "held", "reminded", "followed", "ignored"]
"""The last two say whether the agent then did what the check asked."""
What = Literal["session", "nudge", "correction", "spend"] | OfChecks


class Activity(NamedTuple):
    at: datetime
    what: What
    session: str = ""
    subject: str = ""
    """The id of a proposal, a rule or a check. Never the user's text."""
    amount: float = 0
    """The characters that a session was sent, or the dollars that a job cost."""
    call: str = ""
    """The id of a call that was stopped or put to the user. The transcript has their answer."""


def note(
    project: Project, what: What, session: str, subject: str = "", amount: float = 0, call: str = ""
) -> None:
    now = datetime.now(UTC)
    line = json.dumps([now.isoformat(), what, session, subject, amount, call])
    path = _folder(project) / f"{now:%Y-%m}.jsonl"
    with suppress(OSError):  # a full disk costs a count, and nothing else
        if not path.exists():
            for old in _months(project):
                if old.stem < f"{now - timedelta(KEPT_DAYS):%Y-%m}":
                    old.unlink(missing_ok=True)
        elif path.stat().st_size >= _MONTH_BYTES:
            return
        files.append(path, f"\n{line}")  # after a line that was cut short, too


def is_cut(project: Project, start: datetime) -> bool:
    """Whether a month since `start` had more than its file may hold."""
    return any(path.stat().st_size >= _MONTH_BYTES for path in _months(project, start))


def sessions(project: Project) -> set[str]:
    """The ids of those that began here, wherever the project was then."""
    start = datetime.now(UTC) - timedelta(KEPT_DAYS)
    return {one.session for one in since(project, start) if one.what == "session"}


def since(project: Project, start: datetime) -> Iterator[Activity]:
    for path in _months(project, start):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, RecursionError):  # cut short by a full disk
                at, what, session, subject, amount, *more = json.loads(line)
                if (moment := datetime.fromisoformat(at)) >= start and math.isfinite(amount):
                    yield Activity(
                        moment,
                        what,
                        str(session),
                        str(subject),
                        amount,
                        str(more[0]) if more else "",
                    )


def _folder(project: Project) -> Path:
    return project.data / "activity"


def _months(project: Project, start: datetime | None = None) -> list[Path]:
    first = f"{start.astimezone(UTC):%Y-%m}" if start else ""
    return sorted(path for path in _folder(project).glob("*.jsonl") if path.stem >= first)
