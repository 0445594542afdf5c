"""The socket on which fzf asks the menu's own process for a preview, or for the rows to search."""

import _socket
import os

_BACKLOG = 64


class Server:
    """Requests wait until `answers` serves them."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.close()  # what a killed menu of this pid has left
        self.listener = _socket.socket(_socket.AF_UNIX)
        self.listener.bind(path)
        self.listener.listen(_BACKLOG)

    def close(self) -> None:
        if os.path.lexists(self.path):
            os.unlink(self.path)
