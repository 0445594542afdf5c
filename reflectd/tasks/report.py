"""The postmortem as one Markdown file."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from reflectd.tasks import vocabulary
from reflectd.tasks.record import Task
from reflectd.tasks.summary import Figure, Summary
from reflectd.tasks.vocabulary import Phase
from reflectd.text import display

_MARKUP = re.compile(r"[\\|`*\[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def render(task: Task, summary: Summary) -> str:
    parts = [f"# Postmortem: {_text(task.title)}"]
    if task.review:
        parts += ["## Review", display.printable(task.review)]
    if task.requirements:
        lines = display.printable(task.requirements).splitlines()
        quoted = [f"> {line}".rstrip() for line in lines]
        parts += ["## Requirements", "\n".join(quoted)]
    parts += ["## Plan summary", *_summary(task, summary)]
    parts += ["## Time log", *_time_log(task), "## Defect log", *_defect_log(task)]
    if unconfirmed := candidates(task, only_unconfirmed=True):
        parts += ["## Candidates not confirmed", "From the transcript, and in no sum.", unconfirmed]
    return "\n\n".join(parts) + "\n"


def basis(measured: bool) -> str:
    return "measured" if measured else "estimated"


def _summary(task: Task, summary: Summary) -> list[str]:
    this = _basis_of_phases([task])
    every = _basis_of_phases(summary.tasks)
    return [
        _table(("Item", "Value", "Basis"), _facts(task)),
        f"To date covers {display.count(len(summary.tasks), 'task')}.",
        "### Time in phase (minutes)",
        _by_phase(summary.minutes, 1, this, every),
        "### Defects injected",
        _by_phase(summary.injected, 0, "estimated", "estimated"),
        "### Defects removed",
        _by_phase(summary.removed, 0, this, every),
    ]


def _basis_of_phases(tasks: list[Task]) -> str:
    return basis(all(task.time_measured and not task.has_inferred_phases for task in tasks))


def _facts(task: Task) -> list[tuple[str, str, str]]:
    actual = basis(task.time_measured)
    interrupted = sum(stint.interruption_seconds for stint in task.time_log)
    facts = [
        ("Date", _date(task.started), "measured"),
        ("Language", task.language or "unknown", ""),
    ]
    if task.estimate_minutes:
        facts.append(("Planned time", f"{task.estimate_minutes:.1f} min", "estimated"))
    else:
        facts.append(("Planned time", "none", ""))
    facts.append(("Actual time", f"{task.net_minutes:.1f} min", actual))
    facts.append(("Interruption", f"{_minutes(interrupted)} min", actual))
    if task.estimate_error is not None:
        facts.append(("Estimate error", f"{task.estimate_error:+.0f}%", actual))
    return facts


def _by_phase(figures: dict[Phase, Figure], digits: int, this: str, every: str) -> str:
    total = Figure(*map(sum, zip(*figures.values(), strict=True)))
    rows = [
        (name, f"{f.actual:.{digits}f}", f"{f.to_date:.{digits}f}", f"{f.to_date_percent:.1f}")
        for name, f in [*figures.items(), ("total", total)]
    ]
    return _table(("Phase", f"Actual ({this})", f"To date ({every})", f"To date % ({every})"), rows)


def _time_log(task: Task) -> list[str]:
    notes = ["In minutes."]
    if task.time_measured:
        notes.append(
            "Times are measured; waiting for the user or between sessions is interruption."
        )
    else:
        notes.append("Start and stop are measured.")
        notes.append("Interruption and net time are estimated, because a transcript is missing.")
    if task.rebuilt:
        notes.append("No task was started, so the phases are estimated from the tools used.")
    elif task.has_inferred_phases:
        notes.append("Phases that nobody marked are estimated from the tools used.")
    rows = [
        (
            _moment(stint.start),
            _moment(stint.stop),
            _minutes(stint.interruption_seconds),
            _minutes(stint.net_seconds),
            stint.phase,
            stint.comment,
        )
        for stint in task.time_log
    ]
    return [
        " ".join(notes),
        _table(("Start", "Stop", "Interruption", "Net", "Phase", "Comment"), rows),
    ]


def _defect_log(task: Task) -> list[str]:
    if not task.defects:
        return ["No defects were recorded."]
    header = ("No.", "Date", "Type", "Injected", "Removed", "Fix time", "Caused by", "Description")
    rows = [
        (
            str(defect.number),
            _date(defect.found),
            vocabulary.type_label(defect.type),
            defect.injected,
            defect.removed or defect.state,
            _fix_time(defect.fix_seconds, defect.fix_measured),
            str(defect.caused_by or ""),
            defect.description,
        )
        for defect in task.defects
    ]
    return ["The type and the phase injected are the agent's judgement.", _table(header, rows)]


def candidates(task: Task, *, only_unconfirmed: bool = False) -> str:
    rows = [
        (
            str(number),
            _moment(candidate.found),
            task.phase_at(candidate.found),
            candidate.kind + (f" (defect {candidate.in_log})" if candidate.in_log else ""),
            _fix_time(candidate.fix_seconds, True),
            candidate.description,
        )
        for number, candidate in enumerate(task.candidates, 1)
        if not (only_unconfirmed and candidate.in_log)
    ]
    if not rows:
        return ""
    return _table(("No.", "Found", "Phase", "Kind", "Fix time", "What happened"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header)]
    for row in rows:
        lines.append([_text(cell) for cell in row])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    """Stays text in a table cell: no new column, link, emphasis or HTML."""
    return _MARKUP.sub(r"\\\g<0>", display.line(text))


def _fix_time(seconds: float | None, measured: bool) -> str:
    return "" if seconds is None else f"{_minutes(seconds)} min ({basis(measured)})"


def _minutes(seconds: float) -> str:
    return f"{seconds / 60:.1f}"


def _date(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d}"


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"
