"""Answers fzf's requests for a preview, or for the rows to search, from the menu's own process.

A request then costs one bare interpreter, and pydantic and rich load once, after the first paint.
"""

import _socket
import os
import sys

from reflectd.menu import code_cache
from reflectd.menu.state import MenuState
from reflectd.system import paths

_CLIENT = """
import _socket, posix, sys
s = _socket.socket(1)
s.connect(sys.argv[1])
columns = posix.environ.get(b"FZF_PREVIEW_COLUMNS", b"80")
s.sendall(b" ".join([sys.argv[2].encode(), columns, sys.argv[3][:200].encode(errors="replace")]))
while b := s.recv(65536): sys.stdout.buffer.write(b)
"""


class Server:
    def __init__(self, menu: MenuState) -> None:
        self._menu = menu
        self._path = paths.runtime() / f"menu-{os.getpid()}.sock"
        self._listener = _socket.socket(_socket.AF_UNIX)
        words = (sys.executable, "-IS", "-c", _CLIENT, str(self._path))
        self.command = "exec " + " ".join("'" + w.replace("'", "'\\''") + "'" for w in words)

    def __enter__(self) -> "Server":
        self._path.unlink(missing_ok=True)
        self._listener.bind(str(self._path))
        self._listener.listen(64)
        return self

    def __exit__(self, *_: object) -> None:
        self._path.unlink(missing_ok=True)

    def serve(self) -> None:
        """Until this is called, requests wait."""
        if self._listener.fileno() >= 0:
            code_cache.renew()
            from reflectd.menu import answers

            answers.serve(self._menu, self._listener.detach())
