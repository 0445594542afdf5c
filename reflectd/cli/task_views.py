"""A task as JSON, and as bars in the terminal."""

from reflectd.cli import common
from reflectd.sessions.context import Context
from reflectd.tasks import report, storage, summary, vocabulary
from reflectd.tasks.record import Defect, Task
from reflectd.tasks.vocabulary import PHASES
from reflectd.text import display


def state(task: Task) -> str:
    return "dropped" if task.dropped else "finished" if task.finished else "open"


def defect_fields(defect: Defect) -> dict[str, object]:
    minutes = None if defect.fix_seconds is None else defect.fix_seconds / 60
    return defect.model_dump(mode="json", exclude={"fix_seconds", "fixed"}) | {
        "fix_minutes": minutes
    }


def fields(context: Context, task: Task) -> dict[str, object]:
    return fields_among(task, storage.listed(context.project))


def fields_among(task: Task, project_tasks: list[Task]) -> dict[str, object]:
    sums = summary.summarise(task, project_tasks)
    shown = {
        "id",
        "title",
        "requirements",
        "language",
        "estimate_minutes",
        "time_measured",
        "rebuilt",
    }
    return task.model_dump(mode="json", include=shown | {"report", "improvements"}) | {
        "state": state(task),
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
        "time_log": [
            stint.model_dump(mode="json", exclude={"net_seconds"})
            | {
                "net_minutes": stint.net_seconds / 60,
                "interruption_minutes": stint.interruption_seconds / 60,
            }
            for stint in task.time_log
        ],
        "defects": [defect_fields(defect) for defect in task.defects],
    }


def draw(task: Task) -> None:
    sums = summary.summarise(task, [])
    planned = f", of {task.estimate_minutes:g} estimated" if task.estimate_minutes else ""
    where = state(task) if task.finished else f"in {task.phase}"
    common.say(f"{display.line(task.title)} ({where})")
    common.say(f"{task.net_minutes:.1f} minutes {report.basis(task.time_measured)}{planned}\n")
    if task.requirements:
        common.say(task.requirements + "\n")
    longest = max(figure.actual for figure in sums.minutes.values())
    most = max(8, *(figure.actual for figure in (*sums.injected.values(), *sums.removed.values())))
    rows = [
        (
            phase,
            f"{sums.minutes[phase].actual:.1f}",
            _bar(sums.minutes[phase].actual, longest, 24),
            f"{_bar(sums.injected[phase].actual, most, 8)} {sums.injected[phase].actual or ''}",
            f"{_bar(sums.removed[phase].actual, most, 8)} {sums.removed[phase].actual or ''}",
        )
        for phase in PHASES
    ]
    common.table(
        (
            "phase (estimated)" if task.has_inferred_phases else "phase",
            "minutes",
            "",
            "injected",
            "removed",
        ),
        rows,
    )
    if task.defects:
        common.say()
        common.table(
            ("defect", "type", "injected", "removed", "description"),
            [
                (
                    d.number,
                    vocabulary.type_label(d.type),
                    d.injected,
                    d.removed or d.state,
                    d.description,
                )
                for d in task.defects
            ],
        )
    if task.report:
        common.say(f"\nReport: {task.report}")


def _bar(value: float, most: float, width: int) -> str:
    return ("█" * round(width * value / most) or "▏") if value else ""
