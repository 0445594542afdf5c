"""What a rule is."""

from pathlib import Path
from typing import NamedTuple, get_args

from reflectd.hosts.instructions import Scope as Scope
from reflectd.system.errors import ReflectdError

SCOPES: tuple[Scope, ...] = get_args(Scope)


class Rule(NamedTuple):
    id: str
    text: str
    scope: Scope
    file: Path
    paths: tuple[str, ...] = ()
    """It applies only to files that match one of these globs."""
    date: str = ""
    category: str = ""
    line: int = 0
    by_hand: bool = False
    """An instruction that the user wrote in their own way, and that reflectd never edits."""
    is_away: bool = False
    """It was accepted in another worktree or on another branch, and this one's file lacks it."""

    @property
    def is_orphan(self) -> bool:
        """No file on disk holds it: its worktree was removed, or its branch is not checked out."""
        return self.is_away and not self.line

    def covers(self, scope: Scope, paths: tuple[str, ...]) -> bool:
        """Whether it holds, for this user, wherever a rule of that scope and paths would."""
        has_the_files = not self.paths or (bool(paths) and set(paths) <= set(self.paths))
        return has_the_files and (scope != "user" or self.scope == "user")


def scope_named(name: str) -> Scope:
    for scope in SCOPES:
        if scope == name:
            return scope
    raise ReflectdError(f"there is no scope {name!r}; the scopes are: {', '.join(SCOPES)}")
