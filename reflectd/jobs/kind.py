"""All that differs between kinds of job. daemon/job_kinds.py lists them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from reflectd.hosts import editor
from reflectd.jobs.record import Job


class Kind(NamedTuple):
    action: str
    """The name by which a job's record knows its kind."""
    agent: str
    """The name of its prompt in agents/."""
    noun: str
    doing: str
    finish: Callable[[Job, str], None]
    """Sets the result from the agent's output, then stores what lasts. It may be run twice."""
    land: Callable[[Job, Path], None] | None = lambda job, path: editor.append(path, job.result)
    """Puts the result into the user's prompt. None for an agent that has no window either."""
    is_wanted: Callable[[Job], bool] = lambda _: True
    """Asked as a background job is about to start."""
