"""Asking the daemon for the first page, and putting it on the screen.

Both ways, the fields have NUL between them, for importing `json` would add a third to the time.

    request   version, side, pid, parent's pid, columns, folder, prompt
    reply     PAGE, the server's socket, the user's editor, the rows, and each word of fzf's command
              or NO_PAGE, and the client finds out for itself what is to be done
"""

import _socket
import os

from reflectd import __version__, hook
from reflectd.menu import terminal
from reflectd.menu.fzf import Fzf
from reflectd.menu.server import Server

OPERATION = "menu"
PAGE = "page"
NO_PAGE = "no-page"
# Only the daemon can tell so early that a file is no prompt, and a stuck one must not hold it up.
_WARM_SECONDS = 0.25


class UnknownReply(ValueError):
    """From a daemon of another version."""


class Painted:
    """fzf shows the first page. What it asks of the server waits until that is served."""

    def __init__(self, tty: int, fields: list[bytes]) -> None:
        socket, editor, lines, *command = fields
        self.editor = editor
        """As JSON. Empty if there is none."""
        self.server = Server(os.fsdecode(socket))
        terminal.clear(tty)
        self.fzf = Fzf(command, lines)

    def close(self) -> None:
        self.fzf.stop()
        self.fzf.wait()
        self.server.close()


def from_warm_daemon(prompt: str, tty: int) -> Painted | None:
    try:
        return from_daemon(hook.connect(_WARM_SECONDS), prompt, tty)
    except (OSError, ValueError):
        return None


def from_daemon(connection: _socket.socket, prompt: str, tty: int) -> Painted | None:
    fields = [
        __version__,
        own_side(),
        str(os.getpid()),
        str(os.getppid()),
        str(terminal.columns(tty)),
        os.getcwd(),
        prompt,
    ]
    _, reply = hook.exchange(connection, OPERATION.encode(), os.fsencode("\0".join(fields)))
    if reply == NO_PAGE.encode():
        return None
    if not reply.startswith(PAGE.encode() + b"\0"):
        raise UnknownReply
    return Painted(tty, reply.split(b"\0")[1:])


def own_side() -> str:
    """Where it is the same, pids and paths mean the same."""
    return b" ".join(hook.own_side()).decode()
