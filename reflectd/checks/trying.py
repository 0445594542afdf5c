"""Trying a draft on history as soon as it is written. A long history is finished out of sight."""

import subprocess
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import approvals, backtest, catalog, trials
from reflectd.checks.backtest import Backtest, Example, Progress
from reflectd.checks.catalog import Check
from reflectd.checks.trials import PastHit, Slip, Trial, Turn
from reflectd.hosts import excluded_work
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import files, paths

# Codex waits ten seconds for a command. After that the agent has to ask again, for a request.
SECONDS = 5.0
_MOST_HITS = 5


class OnTheSlip(NamedTuple):
    verdict: Slip = ""
    hit: Example | None = None
    """The session's last one before the correction."""


class Tried(NamedTuple):
    trial: Trial
    slip: OnTheSlip
    backtest: Backtest | None
    """None if it has not finished."""


class _OutOfTime(Exception):
    pass


def at_once(context: Context, check: Check, corrected: Turn | None) -> Tried:
    hurried = _within(SECONDS)
    slip = on_the_slip(context, check, corrected)
    trial = Trial(slip=slip.verdict)
    trials.store(context.project, check, trial)
    try:
        result = whole(context, check, trial, hurried)
    except _OutOfTime:
        _leave_to_the_background(context)
        return Tried(trial, slip, None)
    return Tried(trial, slip, result)


def on_the_slip(context: Context, check: Check, corrected: Turn | None) -> OnTheSlip:
    path = context.transcript
    if not (corrected and path and path.is_file()):
        return OnTheSlip()
    with suppress(_OutOfTime):
        hits = backtest.for_check(context, check, [path], _within(SECONDS), None).hits
        for hit in hits:
            if hit.at and hit.at <= corrected.until:
                return OnTheSlip("caught" if hit.at >= corrected.since else "earlier", hit)
        return OnTheSlip("missed")
    return OnTheSlip()


def whole(context: Context, check: Check, trial: Trial, progress: Progress | None) -> Backtest:
    """Fills the trial in, and stores it."""
    most_hits = None if check.approved else _MOST_HITS
    result = backtest.for_check(context, check, (), progress, most_hits)
    if check.approved:
        enforced = check._replace(definition=check.approved)
        before = backtest.for_check(context, enforced, (), progress, None)
        trial.lost = len(_places(before) - _places(result))
    result.hits = without_excluded_work(result.hits[:_MOST_HITS])
    trial.calls = result.calls
    trial.turns = result.turns
    trial.covered = result.covered
    trial.stopped = result.stopped
    trial.unseen = result.unseen
    trial.hits = [PastHit(at=hit.at, summary=hit.summary) for hit in result.hits]
    trial.is_finished = True
    trials.store(context.project, check, trial)
    return result


def finish(context: Context) -> None:
    """In the background: every draft whose trial has begun, one at a time."""
    project = context.project
    with files.lock(lock_path(project)):
        while unfinished := _next_unfinished(project):
            whole(context, *unfinished, None)


def without_excluded_work(hits: list[Example]) -> list[Example]:
    """For those that are stored, or shown to an agent."""
    has_some = cache(excluded_work.is_in)
    return [hit for hit in hits if not has_some(hit.transcript)]


def lock_path(project: Project) -> Path:
    return approvals.home(project) / "trying.lock"


def _next_unfinished(project: Project) -> tuple[Check, Trial] | None:
    for check in catalog.waiting(project):
        trial = trials.of(project, check)
        if trial and not trial.is_finished:
            return check, trial
    return None


def _leave_to_the_background(context: Context) -> None:
    subprocess.Popen(
        [*paths.SELF, "check", "finish-trials"],
        cwd=context.cwd,
        env=context.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _within(seconds: float) -> Progress:
    give_up = time.monotonic() + seconds

    def look_at_the_clock(done: int, total: int) -> None:
        if time.monotonic() >= give_up:
            raise _OutOfTime

    return look_at_the_clock


def _places(result: Backtest) -> set[tuple[Path, str]]:
    return {(hit.transcript, hit.call_id) for hit in result.hits}
