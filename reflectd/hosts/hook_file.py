"""One of a host's files with the per-call hook in it: who needs it, and keeping it out of git."""

import os
import re
from pathlib import Path

from pydantic import Field

from reflectd.hosts import user_files
from reflectd.hosts.host import EDITS, SHELL
from reflectd.hosts.items import Hooks
from reflectd.hosts.items.undo import Undo
from reflectd.store.records import Model
from reflectd.system import files, git
from reflectd.system.errors import ReflectdError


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
        return user_files.write(path, user_files.put_in(path, [hook], self.undo))

    def remove(self, hook: Hooks) -> list[Path]:
        """Returns the folder that was made for it, if that may now be empty."""
        path = Path(self.path)
        user_files.restore(path, [hook._replace(path=path)], self.undo)
        if self.undo.is_new and path.exists():  # what the client has saved there stays out of git
            return []
        self._show_to_git()
        return [path.parent] if self.is_folder_new else []

    def hide_from_git(self) -> None:
        """For a file in a folder at the top of a checkout."""
        path = Path(self.path)
        root = path.parents[1]
        name = f"{path.parent.name}/{path.name}"
        if not (root / ".git").exists():
            return
        tracked = git.tracked(root, path.parent.name)
        # A tracked link would let a clone choose where this writes.
        for each in (name, path.parent.name):
            if each in tracked:
                raise ReflectdError(
                    f"git tracks {each}, and the hook that enforces checks is yours alone; "
                    f"run `git rm --cached {each}` in {root} and try again"
                )
        if git.would_add(root, name):
            exclude = git.exclude_file(root)
            text = files.read_exact(exclude)
            lacks_line_end = text != "" and not text.endswith("\n")
            self.excluded = f"\n/{name}\n" if lacks_line_end else f"/{name}\n"
            files.write(exclude, text + self.excluded, 0o666)

    def _show_to_git(self) -> None:
        root = Path(self.path).parents[1]
        if not self.excluded or not (root / ".git").exists():
            return
        exclude = git.exclude_file(root)
        text = files.read_exact(exclude)
        if text.endswith(self.excluded):
            text = text.removesuffix(self.excluded)
        else:
            text = re.sub(rf"(?m)^{re.escape(self.excluded.strip())}\n", "", text, count=1)
        files.write(exclude, text, 0o666)
