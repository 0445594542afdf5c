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
    found = [first]
    signs = _Signs(session, first.phase)
    design_began = None
    # Writing a call takes longer than running it, so its phase opens where the last step ended.
    step_began = first.at
    for at, entry in session:
        if at < first.at:
            continue
        if entry.kind not in ("call", "answer", "aside"):
            step_began = at
        phase = signs.phase_after(entry, found[-1])
        if phase != found[-1].phase:
            if design_began and found[-1].phase == "planning":
                _enter(found, "design", design_began)
            _enter(found, phase, step_began)
        if entry.kind == "call" and planned and first.at <= planned < at:
            design_began = planned
    return found


class _Signs:
    """What each entry of a session shows of the phase. It gets them in order."""

    def __init__(self, session: list[Timed], first: Phase) -> None:
        self._plans = _plan_files(session)
        self._checks: dict[str, Phase] = {}
        for _, entry in session:
            if phase := _phase_of_check(entry):
                self._checks[entry.call_id] = phase
        self._is_mending = first in ("compile", "test")

    def phase_after(self, entry: Entry, current: Mark) -> Phase:
        if entry.kind == "prompt" and not entry.mid_turn and entry.skill != POSTMORTEM_SKILL:
            return self._after_a_prompt(current)
        if entry.kind == "result" and entry.call_id in self._checks:
            self._is_mending = entry.failed
            return current.phase
        if entry.kind == "call" and entry.call_id in self._checks:
            if commands.marks_a_phase(entry.text):
                return current.phase
            return self._checks[entry.call_id]
        if entry.action == "enter-plan" or (entry.is_edit and entry.path in self._plans):
            return "design"
        if entry.is_edit and not self._is_mending and not _is_design_note(entry, current):
            return "code"
        return current.phase

    def _after_a_prompt(self, current: Mark) -> Phase:
        if not current.inferred:
            return current.phase
        self._is_mending = False
        return "planning" if current.phase == "planning" else "design"


def _enter(found: list[Mark], phase: Phase, at: datetime) -> None:
    if at == found[-1].at and len(found) > 1:
        found.pop()
    if phase != found[-1].phase:
        found.append(Mark(phase=phase, at=at, inferred=True))


def _phase_of_check(entry: Entry) -> Phase | None:
    kinds = commands.checks_in(entry)
    if not kinds:
        return None
    return "test" if "test" in kinds else "compile"


def _is_design_note(edit: Entry, mark: Mark) -> bool:
    return mark.phase == "design" and not mark.inferred and edit.path.endswith(".md")


def _plan_files(session: list[Timed]) -> set[str]:
    """The Markdown file that the agent last wrote before it offered a plan is that plan."""
    steps = [entry for _, entry in session if entry.is_edit or entry.action == "offer-plan"]
    offered = (edit.path for edit, step in pairwise(steps) if step.action == "offer-plan")
    return {path for path in offered if path.endswith(".md")}
