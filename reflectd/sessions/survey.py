"""The projects that a command looks at: this one, or all."""

from reflectd.config import opting_out
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.store.projects import Project


def wanted(everywhere: bool) -> list[Project]:
    """This one comes first."""
    if not everywhere:
        return [Context.here().project]
    if opting_out.is_excluded():
        return with_the_others()
    return with_the_others(Context.here().project)


def with_the_others(*here: Project) -> list[Project]:
    """One that has left its place gets a root that is not there, so no stranger's file is read."""
    found = list(here)
    ids = {project.id for project in here}
    for other in projects.known():
        if other.id in ids or opting_out.is_excluded(other.root):
            continue
        if not projects.is_in_place(other):
            other = other._replace(root=other.data / "gone" / other.root.name)
        found.append(other)
    return found
