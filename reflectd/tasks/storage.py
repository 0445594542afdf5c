"""A project's tasks. Each worktree has at most one that is open."""

from contextlib import AbstractContextManager

from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.tasks.record import Task


def locked(project: Project) -> AbstractContextManager[None]:
    return files.lock(project.data / "tasks.lock")


def save(project: Project, task: Task) -> None:
    task.save(project.data / "tasks" / f"{task.id}.json")


def listed(project: Project, problems: list[str] | None = None) -> list[Task]:
    """Oldest first."""
    return sorted(Task.load_all(project.data / "tasks", problems), key=lambda task: task.started)


def get(project: Project, prefix: str) -> Task:
    by_id = {task.id: task for task in listed(project)}
    return by_id[records.match_id("task", prefix, by_id)]


def latest(project: Project) -> Task | None:
    """The open task, or else the one finished last."""
    here = [
        task for task in listed(project) if task.worktree == project.worktree and not task.dropped
    ]
    return max(
        here, key=lambda task: (not task.finished, task.finished or task.started), default=None
    )


def open_task(project: Project) -> Task | None:
    task = latest(project)
    return task if task and not task.finished else None


def none_open() -> ReflectdError:
    return ReflectdError("no task is open; start one with `reflectd task start TITLE`")
