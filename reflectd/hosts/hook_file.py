"""One of a host's files with the per-call hook in it: who needs it, and keeping it out of git."""

import os
import re
from pathlib import Path

from pydantic import Field

from reflectd.hosts import by_hand, user_files
from reflectd.hosts.host import EDITS, SHELL
from reflectd.hosts.items import Hooks
from reflectd.hosts.items.undo import Undo
from reflectd.store import jj, projects, worktrees
from reflectd.store.records import Model
from reflectd.system import files, git
from reflectd.system.errors import ReflectdError

_YOURS_ALONE = "and the hook that enforces checks is yours alone"


class HookFile(Model):
    path: str
    owners: list[str] = Field(default_factory=list)
    """The ids of the projects that need it. The user's own checks count as ""."""
    tools: list[str] = Field(default_factory=lambda: [EDITS, SHELL])
    """The calls that it is for."""
    is_folder_new: bool = False
    excluded: str = ""
    """What was appended to git's info/exclude."""
    undo: Undo = Field(default_factory=Undo)

    def is_at(self, path: Path) -> bool:
        return os.path.realpath(self.path) == os.path.realpath(path)

    def add(self, hook: Hooks) -> bool:
        """Returns whether the hook is new."""
        path = Path(self.path)
        if not os.path.lexists(path.parent):
            self.is_folder_new = True
        if by_hand.is_read_only(path):
            raise ReflectdError(
                f"{path} is read-only, and lacks the hook that enforces checks; "
                f"add this to it and try again: {by_hand.additions(path, [hook], indent=None)}"
            )
        return user_files.write(path, user_files.put_in(path, [hook], self.undo))

    def remove(self, hook: Hooks) -> list[Path]:
        """Returns the folder that was made for it, if that may now be empty."""
        path = Path(self.path)
        user_files.restore(path, [hook._replace(path=path)], self.undo)
        return [path.parent] if self.is_folder_new and not self.is_left_behind else []

    @property
    def is_left_behind(self) -> bool:
        """Once the hook is out: the client has saved something in the file that was made for it."""
        return self.undo.is_new and os.path.exists(self.path)

    @property
    def exclude_file(self) -> Path:
        return worktrees.exclude_file(projects.top_of(Path(self.path).parents[1]))

    def hide_from_git(self) -> None:
        """For a file in a folder such as .claude, at the top of a checkout or below it."""
        path = Path(self.path)
        folder = path.parents[1]
        top = projects.top_of(folder)
        if not _is_a_checkout(top):
            return
        name = f"{path.parent.name}/{path.name}"
        line = f"/{name}\n" if folder == top else f"**/{name}\n"
        exclude = self.exclude_file
        text = files.read_exact(exclude)
        if jj.is_without_git(top):
            _refuse_if_jj_tracks(top, path)
            would_show = f"\n{line}" not in f"\n{text}"
        else:
            _refuse_if_git_tracks(folder, name)
            would_show = git.would_add(folder, name)
        if would_show:
            lacks_line_end = text != "" and not text.endswith("\n")
            self.excluded = f"\n{line}" if lacks_line_end else line
            files.write(exclude, text + self.excluded, 0o666)

    def show_to_git(self) -> None:
        exclude = self.exclude_file
        if not self.excluded or not exclude.exists():
            return
        text = files.read_exact(exclude)
        is_last = text.splitlines()[-1:] == [self.excluded.strip()]
        if is_last and text.endswith(self.excluded):
            text = text.removesuffix(self.excluded)
        else:
            text = re.sub(rf"(?m)^{re.escape(self.excluded.strip())}\n", "", text, count=1)
        files.write(exclude, text, 0o666)


def _is_a_checkout(top: Path) -> bool:
    return (top / ".git").exists() or jj.is_without_git(top)


def _refuse_if_git_tracks(folder: Path, name: str) -> None:
    """A tracked link would let a clone choose where this writes."""
    parent = os.path.dirname(name)
    tracked = git.tracked(folder, parent)
    for each in (name, parent):
        if each in tracked:
            raise ReflectdError(
                f"git tracks {each}, {_YOURS_ALONE}; "
                f"run `git rm --cached {each}` in {folder} and try again"
            )


def _refuse_if_jj_tracks(top: Path, path: Path) -> None:
    for each in (str(path.relative_to(top)), str(path.parent.relative_to(top))):
        if jj.tracks(top, each):
            raise ReflectdError(
                f"jj tracks {each}, {_YOURS_ALONE}; "
                f"ignore it, run `jj file untrack {each}` in {top} and try again"
            )
