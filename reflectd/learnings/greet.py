"""What a session is told as it starts."""

from reflectd.seeds.card import Card
from reflectd.store import notices
from reflectd.store.projects import Project
from reflectd.tasks import storage as tasks
from reflectd.text import display, prompts

LIMIT = 2000
PILE = 10


def note(project: Project, learnings: list[Card], limit: int = LIMIT) -> str:
    """For the model at a session's start. Empty where there is nothing to say."""
    reminder = ""
    if task := tasks.open_task(project):
        unfixed = ", ".join(str(d.number) for d in task.defects if d.state == "open")
        title, defects = display.line(task.title, 120), display.clip(unfixed, 80) or "0"
        reminder = prompts.render(
            "prompts/task-reminder", title=title, phase=task.phase, open=defects
        )
    if not learnings:
        return reminder

    def written(lines: list[str]) -> str:
        counts = {"shown": len(lines), "total": len(learnings)}
        return prompts.join(
            reminder, prompts.render("prompts/carry-forward", notes="\n".join(lines), **counts)
        )

    room = limit - len(written([])) - 4
    return written(display.bullets([card.gist for card in learnings], room))[:limit]


def remind_of_a_pile(project: Project, waiting: int) -> None:
    if waiting >= PILE:
        line = f"{waiting} learnings are waiting; /reflectd:learnings turns them into changes"
        notices.post(project, line, daily="pile")
