"""What `doctor` finds."""

from collections.abc import Callable, Iterator
from typing import Literal

from reflectd.store.projects import Project

REINSTALL = "run `reflectd install`"

Level = Literal["ok", "warn", "fail"]
Verdicts = Iterator[tuple[Level, str]]
"""What one examination finds. Whatever is not ok names its remedy."""
Examination = Callable[[Project], Verdicts]
