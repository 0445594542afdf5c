"""What a session hands on to the next, and what the next is told."""

import re
from pathlib import Path

from reflectd import display, notices, texts
from reflectd.claude import events
from reflectd.project import Project
from reflectd.redact import redact
from reflectd.seeds import snapshot, store
from reflectd.seeds.cards import Card
from reflectd.seeds.record import Seed
from reflectd.tasks import store as tasks

LIMIT = 2000
PILE = 10
_MOST_FROM_A_COMPACTION = 10
_NARROWEST = 240


def note(project: Project, learnings: list[Card]) -> str:
    """For the model at a session's start. Empty where there is nothing to say."""
    reminder = ""
    if task := tasks.open_task(project):
        unfixed = ", ".join(str(d.number) for d in task.defects if d.state == "open")
        title, defects = display.line(task.title, 120), display.clip(unfixed, 80) or "0"
        reminder = texts.render(
            "prompts/task-reminder", title=title, phase=task.phase, open=defects
        )
    if not learnings:
        return reminder

    def written(lines: list[str]) -> str:
        counts = {"shown": len(lines), "total": len(learnings)}
        return texts.join(
            reminder, texts.render("prompts/carry-forward", notes="\n".join(lines), **counts)
        )

    room = LIMIT - len(written([])) - 4
    return written(bullets([gist(card) for card in learnings], room))[:LIMIT]


def remind_of_a_pile(project: Project, waiting: int) -> None:
    if waiting >= PILE:
        line = f"{waiting} learnings are waiting; /reflectd:learnings turns them into changes"
        notices.post(project, line, daily="pile")


def gist(card: Card) -> str:
    if card.rationale.startswith(card.title.rstrip("…")):
        return card.rationale
    return ": ".join(filter(None, (card.title, card.rationale)))


def bullets(items: list[str], room: int) -> list[str]:
    """As many as fit, in order. Where there are few, each gets more room."""
    width = max(_NARROWEST, room // max(1, len(items)) - 3)
    lines = []
    for item in items:
        line = f"- {display.line(item, width)}"
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    return lines


def harvest(project: Project, summary: str, session: str, transcript: Path | None) -> None:
    if found := events.learnings_in(summary)[:_MOST_FROM_A_COMPACTION]:
        origin, turns = snapshot.take("compaction", session, transcript)
        for text in found:
            store.plant(project, learning(text, "").model_copy(update={"origin": origin}), turns)


def learning(text: str, detail: str) -> Seed:
    """A long text becomes a short title, and stays whole in the rationale."""
    text = re.sub(r"\s+", " ", redact(text)).strip()
    title = display.clip(text, 200)
    rationale = texts.join(text if title != text else "", detail)
    return Seed(kind="learning", title=title, rationale=display.clip(rationale, 10_000))
