"""The projects that `report` and `export` look at."""

from reflectd.actions.context import Context
from reflectd.config import opting_out
from reflectd.store import projects
from reflectd.store.projects import Project


def wanted(everywhere: bool) -> list[Project]:
    """This one comes first. One that has left its place gets a root that is not there."""
    here = [] if everywhere and opting_out.is_excluded() else [Context.here().project]
    return here + [
        one if projects.is_in_place(one) else one._replace(root=one.data / "gone" / one.root.name)
        for one in (projects.known() if everywhere else ())
        if all(one.id != other.id for other in here) and not opting_out.is_excluded(one.root)
    ]
