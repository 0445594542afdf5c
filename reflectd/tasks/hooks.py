"""The part of a start note that recalls the open task."""

from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.tasks import storage
from reflectd.text import display, prompts


def recall_open_task(call: HookCall) -> Part:
    task = storage.open_task(call.project)
    if task is None:
        return NOTHING
    unfixed = ", ".join(str(defect.number) for defect in task.defects if defect.state == "open")
    reminder = prompts.render(
        "prompts/task-reminder",
        title=display.line(task.title, 120),
        phase=task.phase,
        open=display.clip(unfixed, 80) or "0",
    )
    return Part(call.take_room(reminder))
