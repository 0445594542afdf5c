"""What each draft's backtest found, kept so that a hook and the menu can show it at once."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, Field

from reflectd.checks import approvals, catalog, told
from reflectd.checks.catalog import Check
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.system.errors import ReflectdError

Slip = Literal[
    "",  # no correction led to the draft, or the session had no call before it
    "caught",  # it fires in the turn that was corrected
    "earlier",  # it fires only before that turn
    "missed",
]


class Turn(Model):
    """What the user corrected: from a prompt of theirs, up to the correction."""

    since: AwareDatetime
    until: AwareDatetime


class PastHit(Model):
    at: AwareDatetime | None = None
    summary: str


class Trial(Model):
    """The counts are those of `Backtest`."""

    slip: Slip = ""
    is_finished: bool = False
    calls: int = 0
    turns: int = 0
    covered: int = 0
    stopped: int = 0
    unseen: int = 0
    hits: list[PastHit] = Field(default_factory=list)
    lost: int = 0
    """For a revision: the hits that only the version which is on has."""


class Trials(Record):
    drafts: dict[str, Trial] = Field(default_factory=dict)
    """By what they match, for a draft's id and sentence may change as its rule is kept."""


class Draft(NamedTuple):
    """Read in one go, so that what is noted as shown is what was shown."""

    check: Check
    trial: Trial | None

    @property
    def is_tried(self) -> bool:
        return self.trial is not None and self.trial.is_finished


def with_each(project: Project, checks: Iterable[Check]) -> list[Draft]:
    return [Draft(check, of(project, check)) for check in checks]


def of(project: Project, check: Check) -> Trial | None:
    try:
        return Trials.load_or_new(_path(project)).drafts.get(_key(check))
    except ReflectdError:  # `status` names it, and the rule can still be kept
        return None


def is_finished(project: Project, check: Check) -> bool:
    return Draft(check, of(project, check)).is_tried


def store(project: Project, check: Check, trial: Trial) -> None:
    with Trials.editing(_path(project)) as trials:
        trials.drafts[_key(check)] = trial
        _drop_needless(project, trials)


def prune(project: Project) -> None:
    with suppress(ReflectdError):  # a record that does not parse is left as it is
        if Trials.load_or_new(_path(project)).drafts:
            with Trials.editing(_path(project)) as trials:
                _drop_needless(project, trials)


def _drop_needless(project: Project, trials: Trials) -> None:
    """A hit quotes a transcript, and stays only while its draft waits."""
    needed = {_key(check) for check in catalog.listed(project) if check.waits}
    trials.drafts = {key: trial for key, trial in trials.drafts.items() if key in needed}


def _key(check: Check) -> str:
    versions = filter(None, (check.definition, check.approved))
    return "-".join(told.version_of(each.bare) for each in versions)


def _path(project: Project) -> Path:
    return approvals.home(project) / "trials.json"
