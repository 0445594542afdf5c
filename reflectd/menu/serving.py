"""Taking fzf's requests. Each has a thread, so that a search never waits for a preview."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from reflectd.menu.server import Server


class Request(NamedTuple):
    what: str
    """The rows, a preview, or the facts below a question."""
    columns: int
    subject: str
    """The query, or the row."""


Answer = Callable[[Request], bytes]


def serve(server: Server, answer: Answer) -> None:
    listener = socket.socket(fileno=server.listener.detach())
    threading.Thread(target=_accept, args=(listener, answer), daemon=True).start()


def _accept(listener: socket.socket, answer: Answer) -> None:
    while True:
        peer, _ = listener.accept()
        threading.Thread(target=_attend, args=(peer, answer), daemon=True).start()


def _attend(peer: socket.socket, answer: Answer) -> None:
    with peer, suppress(OSError, ValueError):  # fzf has moved on
        what, columns, subject = peer.recv(4096).decode().split(" ", 2)
        peer.sendall(answer(Request(what, int(columns), subject)))
