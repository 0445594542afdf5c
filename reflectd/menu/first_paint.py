"""Asking the daemon for the first page, and putting it on the screen.

Both ways, the fields have NUL between them, for importing `json` would add a third to the time.

    request   version, side, pid, parent's pid, columns, folder, prompt
    reply     PAGE, the server's socket, the user's editor, the rows, and each word of fzf's command
              or NO_MENU, whether the file is a prompt, and the user's editor
              or NO_PAGE, and the client finds out for itself what is to be done

SEARCH has the same request. Its reply is PAGE and the rows to look among, or NO_PAGE.
"""

import _socket
import os

from reflectd import __version__, hook
from reflectd.menu import terminal
from reflectd.menu.fzf import Fzf
from reflectd.menu.server import Server

OPERATION = "menu"
SEARCH = "menu-search"
PAGE = "page"
NO_MENU = "no-menu"
NO_PAGE = "no-page"
# Only the daemon can tell so early that a file is no prompt, and a stuck one must not hold it up.
_WARM_SECONDS = 0.25


class UnknownReply(ValueError):
    """From a daemon of another version."""


class Painted:
    """fzf shows the first page. What it asks of the server waits until that is served."""

    def __init__(self, tty: int, fields: list[bytes]) -> None:
        socket, editor, lines, *command = fields
        self.lines = lines
        self.editor = editor
        """As JSON. Empty if there is none."""
        self.server = Server(os.fsdecode(socket))
        terminal.clear(tty)
        self.fzf = Fzf(command, lines)

    def close(self) -> None:
        self.fzf.stop()
        self.fzf.wait()
        self.server.close()


class NoMenu:
    def __init__(self, fields: list[bytes]) -> None:
        self.is_prompt = bool(fields[0])
        self.editor = fields[1]
        """As JSON."""


def from_warm_daemon(prompt: str, tty: int) -> Painted | NoMenu | None:
    try:
        return from_daemon(hook.connect(_WARM_SECONDS), prompt, tty)
    except (OSError, ValueError):
        return None


def from_daemon(connection: _socket.socket, prompt: str, tty: int) -> Painted | NoMenu | None:
    _, reply = hook.exchange(connection, OPERATION.encode(), _request(prompt, tty))
    kind, *fields = reply.split(b"\0")
    if kind == PAGE.encode():
        return Painted(tty, fields)
    if kind == NO_MENU.encode():
        return NoMenu(fields)
    if kind == NO_PAGE.encode():
        return None
    raise UnknownReply


def rows_to_search(prompt: str, tty: int) -> bytes:
    """Empty if the daemon leaves them to this process."""
    try:
        _, reply = hook.exchange(
            hook.connect(_WARM_SECONDS), SEARCH.encode(), _request(prompt, tty)
        )
    except (OSError, ValueError):
        return b""
    return reply.partition(b"\0")[2]


def _request(prompt: str, tty: int) -> bytes:
    fields = [
        __version__,
        own_side(),
        str(os.getpid()),
        str(os.getppid()),
        str(terminal.columns(tty)),
        os.getcwd(),
        prompt,
    ]
    return os.fsencode("\0".join(fields))


def own_side() -> str:
    """Where it is the same, pids and paths mean the same."""
    return b" ".join(hook.own_side()).decode()
