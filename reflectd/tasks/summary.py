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
    tasks = [task] + [other for other in project_tasks if _came_before(other, task)]

    def column(measure: Callable[[Task, Phase], float]) -> dict[Phase, Figure]:
        to_date = {phase: sum(measure(each, phase) for each in tasks) for phase in PHASES}
        total = sum(to_date.values()) or 1
        return {
            phase: Figure(measure(task, phase), to_date[phase], 100 * to_date[phase] / total)
            for phase in PHASES
        }

    return Summary(column(_minutes), column(_injected), column(_removed), tasks)


def _came_before(other: Task, task: Task) -> bool:
    if other.id == task.id or other.dropped or not other.finished:
        return False
    return task.finished is None or other.finished <= task.finished


def _minutes(task: Task, phase: Phase) -> float:
    return sum(stint.net_seconds for stint in task.time_log if stint.phase == phase) / 60


def _injected(task: Task, phase: Phase) -> int:
    return [defect.injected for defect in task.defects].count(phase)


def _removed(task: Task, phase: Phase) -> int:
    return [defect.removed for defect in task.defects].count(phase)
