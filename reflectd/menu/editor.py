"""Running an editor."""

import os
import subprocess
from typing import NamedTuple

from reflectd.menu import terminal
from reflectd.system import processes


class Editor(NamedTuple):
    name: str
    command: list[str]
    is_windowed: bool

    def edit(self, *arguments: str) -> int:
        status = processes.wait_in_front(subprocess.Popen([*self.command, *arguments]))
        if self.is_windowed:  # nobody read the terminal, and a late Ctrl-C would clear the draft
            terminal.drop_keys()
        return status

    def edit_from_menu(self, tty: int, path: str) -> int:
        if self.is_windowed:
            os.write(tty, f"Waiting for {self.name} to close the file…\n".encode())
        return self.edit(path)
