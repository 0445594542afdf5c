"""Extraction's idle and retry timers, and the minute's reconcile."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from reflectd.text import log


class Timers:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: Any = None

    @property
    def _scheduler(self) -> Any:
        """Imported at first use, for it would add a seventh to a cold daemon's first reply."""
        with self._lock:
            if self._started is None:
                from apscheduler.executors.pool import ThreadPoolExecutor
                from apscheduler.schedulers.background import BackgroundScheduler

                self._started = BackgroundScheduler(
                    timezone=UTC,
                    executors={"default": ThreadPoolExecutor(2)},
                    # Or what fell due while the laptop slept would be dropped.
                    job_defaults={"misfire_grace_time": None, "coalesce": True},
                )
                self._started.start()
            return self._started

    def every_minute(self, action: Callable[[], object]) -> None:
        self._scheduler.add_job(_run, "interval", minutes=1, args=("the minute timer", action))

    def at(self, name: str, moment: datetime, action: Callable[[], object]) -> None:
        """Replaces the timer of that name."""
        self._scheduler.add_job(
            _run, "date", run_date=moment, id=name, replace_existing=True, args=(name, action)
        )

    def cancel(self, name: str) -> None:
        with suppress(KeyError):
            self._scheduler.remove_job(name)


def _run(name: str, action: Callable[[], object]) -> None:
    with log.guard(name):
        action()
