"""The phases that a transcript shows, where nobody marked them.

Edits are code, builds and linters compile, and tests test. As in PSP, mending what a check found
stays in that check's phase. Reading is planning at first, and design after a later prompt.
"""

from datetime import datetime
from itertools import pairwise

from reflectd.conversation.entries import Entry
from reflectd.tasks import commands
from reflectd.tasks.clock import Timed
from reflectd.tasks.record import Mark
from reflectd.tasks.vocabulary import POSTMORTEM_SKILL, Phase


def marks(
    session: list[Timed], first: Mark | None = None, planned: datetime | None = None
) -> list[Mark]:
    """`first` and those that follow it. It holds until an edit or a check shows another phase.

    Reading between `planned` and the first such step is design.
    """
    first = first or Mark(phase="planning", at=session[0][0], inferred=True)
    found, plans = [first], _plan_files(session)
    checks = {e.call_id: phase for _, e in session if (phase := _phase_of_check(e))}
    mending, has_read = first.phase in ("compile", "test"), False
    # Writing a call takes longer than running it, so its phase opens where the last step ended.
    step_began = first.at
    for at, entry in (timed for timed in session if timed[0] >= first.at):
        phase = found[-1].phase
        if entry.kind not in ("call", "answer", "aside"):
            step_began = at
        if entry.kind == "prompt" and not entry.mid_turn and entry.skill != POSTMORTEM_SKILL:
            if found[-1].inferred:
                phase, mending = ("planning" if phase == "planning" else "design"), False
        elif entry.kind == "result" and entry.call_id in checks:
            mending = entry.failed
        elif entry.kind == "call" and entry.call_id in checks:
            phase = phase if commands.marks_a_phase(entry.text) else checks[entry.call_id]
        elif entry.action == "enter-plan" or (entry.is_edit and entry.path in plans):
            phase = "design"
        elif entry.is_edit and not mending and not _is_design_note(entry, found[-1]):
            phase = "code"
        if phase != found[-1].phase:
            if planned and has_read and found[-1].phase == "planning" and planned >= first.at:
                _enter(found, "design", planned)
            _enter(found, phase, step_began)
        has_read |= entry.kind == "call" and planned is not None and at > planned
    return found


def _enter(found: list[Mark], phase: Phase, at: datetime) -> None:
    if at == found[-1].at and len(found) > 1:
        found.pop()
    if phase != found[-1].phase:
        found.append(Mark(phase=phase, at=at, inferred=True))


def _phase_of_check(entry: Entry) -> Phase | None:
    kinds = commands.checks_in(entry)
    return "test" if "test" in kinds else "compile" if kinds else None


def _is_design_note(edit: Entry, mark: Mark) -> bool:
    return mark.phase == "design" and not mark.inferred and edit.path.endswith(".md")


def _plan_files(session: list[Timed]) -> set[str]:
    """The Markdown file that the agent last wrote before it offered a plan is that plan."""
    steps = [entry for _, entry in session if entry.is_edit or entry.action == "offer-plan"]
    offered = (edit.path for edit, step in pairwise(steps) if step.action == "offer-plan")
    return {path for path in offered if path.endswith(".md")}
