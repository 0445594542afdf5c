"""All that differs between kinds of job.

A kind is a module in actions/ that has a `KIND`, and a function that submits a job made from it.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

from reflectd.hosts import editor
from reflectd.jobs.record import Job


class Kind(NamedTuple):
    module: str
    """Its `__name__`."""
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


def kind_of(job: Job) -> Kind:
    feature = "thinking" if job.for_prompt else "extraction"
    return cast(Kind, import_module(f"reflectd.{feature}.{job.action}").KIND)
