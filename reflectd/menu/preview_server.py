"""Serves fzf's previews from the menu's own process.

A preview then costs one bare interpreter, and pydantic and rich load once, after the first paint.
"""

import os
import shlex
import socket
import sys
import threading
from contextlib import suppress

from reflectd.menu.state import MenuState
from reflectd.system import paths
from reflectd.text import failures

_CLIENT = """
import _socket, posix, sys
s = _socket.socket(1)
s.connect(sys.argv[1])
s.sendall(sys.argv[2].encode() + b" " + posix.environ[b"FZF_PREVIEW_COLUMNS"])
while b := s.recv(65536): sys.stdout.buffer.write(b)
"""


class PreviewServer:
    def __init__(self, menu: MenuState) -> None:
        self._menu = menu
        self._path = paths.runtime() / f"menu-{os.getpid()}.sock"
        self._listener = socket.socket(socket.AF_UNIX)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self.command = (
            f"exec {shlex.join([sys.executable, '-IS', '-c', _CLIENT, str(self._path)])} {{1}}"
        )

    def __enter__(self) -> "PreviewServer":
        self._path.unlink(missing_ok=True)
        self._listener.bind(str(self._path))
        self._listener.listen(64)
        return self

    def __exit__(self, *_: object) -> None:
        self._path.unlink(missing_ok=True)

    def serve(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _serve(self) -> None:
        while True:
            peer, _ = self._listener.accept()
            with peer, suppress(OSError, ValueError):  # fzf has moved on
                row, columns = peer.recv(200).decode().split()
                peer.sendall(self._render(row, int(columns)).encode(errors="replace"))

    def _render(self, row: str, columns: int) -> str:
        try:
            from reflectd.menu import preview

            return preview.render(self._menu, row, columns)
        except Exception as error:
            return failures.explain(error)
