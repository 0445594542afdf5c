"""The earlier names of `ruleset` and `changes`."""

from typing import cast

from reflectd.config.model import Config
from reflectd.rules import ruleset
from reflectd.rules.changes import Editor as Book
from reflectd.rules.changes import editing
from reflectd.store.projects import Project

__all__ = ["Book", "editing", "read"]


def read(project: Project, config: Config) -> Book:
    return cast(Book, ruleset.read(project, config))
