"""What a step of `rule undo` keeps about a check that moved with its rule."""

from typing import Literal

from reflectd.store.records import Model


class MovedCheck(Model):
    was_id: str
    was_scope: Literal["project", "private", "user"]
    id: str
    scope: Literal["project", "private", "user"]
    rule: str = ""
    on: bool = False
    team_text: str = ""
    """Its file in the repository, if it had one. Outside, only its latest version has a file."""
    version: str = ""
    """A digest of what it said and what was approved."""
