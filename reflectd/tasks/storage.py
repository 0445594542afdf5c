"""A project's tasks. Each worktree has at most one that is open."""

from contextlib import AbstractContextManager
from pathlib import Path

from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.tasks.record import Task


def locked(project: Project) -> AbstractContextManager[None]:
    return files.lock(project.data / "tasks.lock")


def save(project: Project, task: Task) -> None:
    with files.all_or_nothing():
        task.save(project.data / "tasks" / f"{task.id}.json")
        if task.finished:
            files.write(_finished(project), "\n".join(t.id for t in listed(project) if t.finished))


def _finished(project: Project) -> Path:
    """Their ids, so that a session's start need not read them. It may be missing or behind."""
    return project.data / "tasks.finished"


def listed(project: Project, problems: list[str] | None = None) -> list[Task]:
    """Oldest first."""
    return sorted(Task.load_all(project.data / "tasks", problems), key=lambda task: task.started)


def get(project: Project, prefix: str) -> Task:
    by_id = {task.id: task for task in listed(project)}
    return by_id[records.match_id("task", prefix, by_id)]


def latest(project: Project) -> Task | None:
    """The open task, or else the one finished last."""
    here = [task for task in listed(project) if task.worktree == project.worktree]
    kept = [task for task in here if not task.dropped]
    still_open = [task for task in kept if not task.finished]
    return max(still_open or kept, key=lambda task: task.finished or task.started, default=None)


def open_task(project: Project, *, surely: bool = False) -> Task | None:
    """With `surely`, a task that does not load is refused by name, for it may be the open one."""
    finished = set(files.read(_finished(project)).split())
    for path in (project.data / "tasks").glob("*.json"):
        if path.stem in finished:
            continue
        try:
            task = Task.load(path)
        except (ReflectdError, OSError):
            if surely:
                raise
            continue  # `status` names it
        if not task.finished and task.worktree == project.worktree:
            return task
    return None


def none_open() -> ReflectdError:
    return ReflectdError("no task is open; start one with `reflectd task start TITLE`")
