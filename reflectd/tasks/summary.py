"""The plan summary's sums."""

from collections.abc import Callable
from typing import NamedTuple

from reflectd.tasks.record import Task
from reflectd.tasks.vocabulary import PHASES, Phase


class Figure(NamedTuple):
    actual: float
    to_date: float
    to_date_percent: float


class Summary(NamedTuple):
    minutes: dict[Phase, Figure]
    injected: dict[Phase, Figure]
    removed: dict[Phase, Figure]
    tasks: list[Task]
    """Those that "to date" covers."""


def summarise(task: Task, project_tasks: list[Task]) -> Summary:
    """To date means this task and those finished before it."""
    tasks = [task] + [
        other
        for other in project_tasks
        if other.id != task.id
        and other.finished
        and not other.dropped
        and (task.finished is None or other.finished <= task.finished)
    ]

    def column(measure: Callable[[Task, Phase], float]) -> dict[Phase, Figure]:
        to_date = {phase: sum(measure(each, phase) for each in tasks) for phase in PHASES}
        total = sum(to_date.values()) or 1
        return {p: Figure(measure(task, p), to_date[p], 100 * to_date[p] / total) for p in PHASES}

    return Summary(
        column(lambda t, phase: sum(s.net_seconds for s in t.time_log if s.phase == phase) / 60),
        column(lambda t, phase: sum(defect.injected == phase for defect in t.defects)),
        column(lambda t, phase: sum(defect.removed == phase for defect in t.defects)),
        tasks,
    )
