"""A project's log of what happened, from which `report` counts. Nothing else depends on it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from reflectd.store.projects import Project
from reflectd.system import files

What = Literal["session", "nudge", "correction", "stopped", "asked", "spend"]


class Activity(NamedTuple):
    at: datetime
    what: What
    session: str = ""
    subject: str = ""
    """The id of a proposal, a rule or a check. Never the user's text."""
    amount: float = 0
    """The characters that a session was sent, or the dollars that a job cost."""


def note(project: Project, what: What, session: str, subject: str = "", amount: float = 0) -> None:
    now = datetime.now(UTC)
    line = json.dumps([now.isoformat(timespec="seconds"), what, session, subject, amount])
    with suppress(OSError):  # a full disk costs a count, and nothing else
        files.append(project.data / "activity" / f"{now:%Y-%m}.jsonl", line + "\n")


def since(project: Project, start: datetime) -> Iterator[Activity]:
    for path in sorted((project.data / "activity").glob("*.jsonl")):
        if path.stem >= f"{start.astimezone(UTC):%Y-%m}":
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that a full disk cut short
                    at, what, session, subject, amount, *_ = json.loads(line)
                    if (moment := datetime.fromisoformat(at)) >= start:
                        yield Activity(moment, what, session, subject, amount)
