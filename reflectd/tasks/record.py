"""What a task holds."""

import os
from datetime import datetime
from typing import Literal

from pydantic import AwareDatetime, Field

from reflectd.store.records import Model, Record
from reflectd.system.errors import ReflectdError
from reflectd.tasks.vocabulary import Phase
from reflectd.text import display


class Mark(Model):
    phase: Phase
    at: AwareDatetime
    comment: str = ""
    inferred: bool = False


class Stint(Model):
    """One row of the time log."""

    start: AwareDatetime
    stop: AwareDatetime
    net_seconds: float
    phase: Phase
    comment: str = ""

    @property
    def interruption_seconds(self) -> float:
        return max(0.0, (self.stop - self.start).total_seconds() - self.net_seconds)


class Defect(Model):
    number: int
    found: AwareDatetime
    type: int
    injected: Phase
    description: str
    caused_by: int | None = None
    state: Literal["open", "fixed", "accepted"] = "open"
    removed: Phase | None = None
    fixed: AwareDatetime | None = None
    fix_seconds: float | None = None
    fix_measured: bool = False


class Candidate(Model):
    """What the transcript suggests was a defect. The agent confirms and classifies it."""

    kind: Literal["failed check", "failed call", "redirection"]
    found: AwareDatetime
    description: str
    fixed: AwareDatetime | None = None
    fix_seconds: float | None = None
    unresolved: bool = False
    """A check that never passed again. Confirming it opens a defect."""
    defect: int | None = None
    """The one that confirmed it."""
    logged_as: int | None = None
    """The defect that, by its time, seems to be this. The agent can still confirm it as another."""

    @property
    def in_log(self) -> int | None:
        return self.defect or self.logged_as


class Task(Record):
    id: str = Field(default_factory=lambda: os.urandom(4).hex(), pattern=r"^[0-9a-f]+$")
    title: str
    requirements: str = ""
    language: str = ""
    estimate_minutes: float | None = None
    worktree: str = ""
    marks: list[Mark] = Field(min_length=1)
    planned: AwareDatetime | None = None
    """When the command that started it ran."""
    rebuilt: bool = False
    """No task was started, so the phases are inferred from the tools used."""
    transcripts: dict[str, str] = Field(default_factory=dict)
    """By session."""
    time_log: list[Stint] = Field(default_factory=list)
    """Stored, because the client deletes old transcripts."""
    time_measured: bool = False
    defects: list[Defect] = Field(default_factory=list)
    candidates: list[Candidate] = Field(default_factory=list)
    finished: AwareDatetime | None = None
    dropped: bool = False
    review: str = ""
    report: str = ""
    report_digest: str = ""
    """So that no other file, and no report that the user has edited, is written over."""
    improvements: list[str] = Field(default_factory=list)

    @property
    def state(self) -> str:
        if self.dropped:
            return "dropped"
        return "finished" if self.finished else "open"

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def started(self) -> datetime:
        return self.marks[0].at

    @property
    def phase(self) -> Phase:
        return self.marks[-1].phase

    @property
    def has_inferred_phases(self) -> bool:
        return self.rebuilt or any(mark.inferred for mark in self.marks)

    @property
    def net_minutes(self) -> float:
        return sum(stint.net_seconds for stint in self.time_log) / 60

    @property
    def estimate_error(self) -> float | None:
        """In percent. Positive where the work took longer than planned."""
        planned = self.estimate_minutes
        if not planned:
            return None
        return 100 * (self.net_minutes - planned) / planned

    def enter(self, phase: Phase, now: datetime, comment: str = "") -> None:
        if phase != self.phase or comment:
            self.marks.append(Mark(phase=phase, at=max(now, self.marks[-1].at), comment=comment))
        self.marks[-1].inferred = False

    def phase_at(self, moment: datetime) -> Phase:
        earlier = [stint.phase for stint in self.time_log if stint.start <= moment]
        return earlier[-1] if earlier else self.marks[0].phase

    def defect(self, number: int) -> Defect:
        return self.defects[index_of("defect", number, len(self.defects))]

    def refuse_if_unfinished(self) -> None:
        if still_open := [defect for defect in self.defects if defect.state == "open"]:
            named = "; ".join(
                f"defect {d.number} ({display.line(d.description, 80)})" for d in still_open
            )
            number = still_open[0].number
            raise ReflectdError(
                f"no postmortem yet, as not fixed: {named}. Go back to development and run "
                f"`reflectd task fix {number}` when it is, or the user can "
                f"`reflectd task accept {number}`"
            )


def index_of(noun: str, number: int, total: int) -> int:
    if not 1 <= number <= total:
        valid = ", ".join(map(str, range(1, total + 1)))
        known = f"the numbers are {valid}" if valid else "this task has none"
        raise ReflectdError(f"there is no {noun} {number}; {known}")
    return number - 1
