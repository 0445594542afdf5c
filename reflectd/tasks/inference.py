"""What a transcript suggests where nobody wrote it down: the phases and the language."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import PurePath

from reflectd.conversation.entries import Entry
from reflectd.tasks import commands
from reflectd.tasks.clock import Timed
from reflectd.tasks.record import Mark
from reflectd.tasks.vocabulary import Phase

_LANGUAGES = {
    "C": ".c .h",
    "C#": ".cs",
    "C++": ".cc .cpp .hpp",
    "Elixir": ".ex .exs",
    "Go": ".go",
    "Java": ".java",
    "JavaScript": ".js .jsx .mjs",
    "Kotlin": ".kt",
    "PHP": ".php",
    "Python": ".py",
    "Ruby": ".rb",
    "Rust": ".rs",
    "Shell": ".sh",
    "Swift": ".swift",
    "TypeScript": ".ts .tsx",
}


def language(entries: Iterable[Entry]) -> str:
    endings = Counter(PurePath(entry.path).suffix for entry in entries if entry.is_edit)
    edits = {name: sum(endings[e] for e in known.split()) for name, known in _LANGUAGES.items()}
    return max(edits, key=edits.__getitem__) if any(edits.values()) else ""


def marks(session: list[Timed]) -> list[Mark]:
    """Reading before the first change is planning, and after a later prompt design.

    As in PSP, mending what a check found stays in that check's phase.
    """
    found = [Mark(phase="planning", at=session[0][0])]
    checking: dict[str, Phase] = {}
    mending, plans = False, _plan_files(session)
    # Writing a call takes longer than running it, so its phase opens where the last step ended.
    step_began = session[0][0]
    for at, entry in session:
        phase = found[-1].phase
        if entry.kind not in ("call", "answer", "aside"):
            step_began = at
        if entry.kind == "prompt" and not entry.mid_turn:
            phase, mending = ("planning" if len(found) == 1 else "design"), False
        elif entry.action == "shell" and (kinds := commands.kinds(entry.text)):
            phase = checking[entry.call_id] = "test" if "test" in kinds else "compile"
        elif entry.kind == "result" and entry.call_id in checking:
            mending = entry.failed
        elif entry.action == "enter-plan" or (entry.is_edit and entry.path in plans):
            phase = "design"
        elif entry.is_edit and not mending:
            phase = "code"
        if phase != found[-1].phase:
            if step_began == found[-1].at and len(found) > 1:
                found.pop()
            if phase != found[-1].phase:
                found.append(Mark(phase=phase, at=step_began))
    return found


def _plan_files(session: list[Timed]) -> set[str]:
    """The Markdown file that the agent last wrote before it offered a plan is that plan."""
    steps = [entry for _, entry in session if entry.is_edit or entry.action == "offer-plan"]
    offered = (edit.path for edit, step in pairwise(steps) if step.action == "offer-plan")
    return {path for path in offered if path.endswith(".md")}
