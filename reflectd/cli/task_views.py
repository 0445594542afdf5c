"""A task as JSON, and as bars in the terminal."""

from reflectd.cli import common
from reflectd.sessions.context import Context
from reflectd.tasks import report, storage, summary, vocabulary
from reflectd.tasks.record import Defect, Stint, Task
from reflectd.tasks.vocabulary import PHASES
from reflectd.text import display

_AS_STORED = {
    "id",
    "title",
    "requirements",
    "language",
    "estimate_minutes",
    "time_measured",
    "rebuilt",
    "report",
    "improvements",
}


def defect_fields(defect: Defect) -> dict[str, object]:
    found = defect.model_dump(mode="json", exclude={"fix_seconds", "fixed"})
    found["fix_minutes"] = None if defect.fix_seconds is None else defect.fix_seconds / 60
    return found


def _stint_fields(stint: Stint) -> dict[str, object]:
    found = stint.model_dump(mode="json", exclude={"net_seconds"})
    found["net_minutes"] = stint.net_seconds / 60
    found["interruption_minutes"] = stint.interruption_seconds / 60
    return found


def fields(context: Context, task: Task) -> dict[str, object]:
    return fields_among(task, storage.listed(context.project))


def fields_among(task: Task, project_tasks: list[Task]) -> dict[str, object]:
    sums = summary.summarise(task, project_tasks)
    return task.model_dump(mode="json", include=_AS_STORED) | {
        "state": task.state,
        "phase": task.phase,
        "actual_minutes": task.net_minutes,
        "estimate_error_percent": task.estimate_error,
        "phases": {
            phase: {
                "minutes": sums.minutes[phase]._asdict(),
                "injected": sums.injected[phase]._asdict(),
                "removed": sums.removed[phase]._asdict(),
            }
            for phase in PHASES
        },
        "time_log": [_stint_fields(stint) for stint in task.time_log],
        "defects": [defect_fields(defect) for defect in task.defects],
    }


def table(tasks: list[Task]) -> None:
    header = ("id", "date", "state", "plan", "actual", "error", "defects", "title")
    common.table(header, [_row(task) for task in tasks])


def _row(task: Task) -> tuple[object, ...]:
    plan = f"{task.estimate_minutes:g}" if task.estimate_minutes else "-"
    actual = f"{task.net_minutes:.1f}"
    if not task.time_measured:
        actual = f"~{actual}"
    error = "-"
    if task.finished and task.estimate_error is not None:
        error = f"{task.estimate_error:+.0f}%"
    day = f"{task.started.astimezone():%Y-%m-%d}"
    title = display.clip(task.title, 80)
    return task.id, day, task.state, plan, actual, error, len(task.defects), title


def draw(task: Task) -> None:
    planned = f", of {task.estimate_minutes:g} estimated" if task.estimate_minutes else ""
    where = task.state if task.finished else f"in {task.phase}"
    common.say(f"{display.line(task.title)} ({where})")
    common.say(f"{task.net_minutes:.1f} minutes {report.basis(task.time_measured)}{planned}\n")
    if task.requirements:
        common.say(task.requirements + "\n")
    _draw_phases(task)
    if task.defects:
        common.say()
        _draw_defects(task.defects)
    if task.report:
        common.say(f"\nReport: {task.report}")


def _draw_phases(task: Task) -> None:
    sums = summary.summarise(task, [])
    longest = max(figure.actual for figure in sums.minutes.values())
    defect_counts = [figure.actual for figure in (*sums.injected.values(), *sums.removed.values())]
    most = max(8, *defect_counts)
    rows = []
    for phase in PHASES:
        minutes = sums.minutes[phase].actual
        injected = _bar_with_count(sums.injected[phase].actual, most)
        removed = _bar_with_count(sums.removed[phase].actual, most)
        rows.append((phase, f"{minutes:.1f}", _bar(minutes, longest, 24), injected, removed))
    label = "phase (estimated)" if task.has_inferred_phases else "phase"
    common.table((label, "minutes", "", "injected", "removed"), rows)


def _draw_defects(defects: list[Defect]) -> None:
    rows = []
    for defect in defects:
        kind = vocabulary.type_label(defect.type)
        removed = defect.removed or defect.state
        rows.append((defect.number, kind, defect.injected, removed, defect.description))
    common.table(("defect", "type", "injected", "removed", "description"), rows)


def _bar_with_count(count: float, most: float) -> str:
    return f"{_bar(count, most, 8)} {count}" if count else ""


def _bar(value: float, most: float, width: int) -> str:
    if not value:
        return ""
    blocks = round(width * value / most)
    return "█" * blocks if blocks else "▏"
