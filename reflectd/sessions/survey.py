"""The projects that a command looks at: this one, or all."""

from reflectd.config import opting_out
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.store.projects import Project


def wanted(everywhere: bool) -> list[Project]:
    """This one comes first."""
    here = [] if everywhere and opting_out.is_excluded() else [Context.here().project]
    return with_the_others(*here) if everywhere else here


def with_the_others(*here: Project) -> list[Project]:
    """One that has left its place gets a root that is not there, so no stranger's file is read."""
    return list(here) + [
        one if projects.is_in_place(one) else one._replace(root=one.data / "gone" / one.root.name)
        for one in projects.known()
        if all(one.id != other.id for other in here) and not opting_out.is_excluded(one.root)
    ]
