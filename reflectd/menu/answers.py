"""The server's answers. Each has a thread, so that a search never waits for a preview's imports."""

import socket
import threading
from contextlib import suppress

from reflectd.menu.page import Choice
from reflectd.menu.server import Server
from reflectd.menu.state import MenuState
from reflectd.text import failures

_one_preview = threading.Lock()


def serve(menu: MenuState, server: Server) -> None:
    listener = socket.socket(fileno=server.listener.detach())
    threading.Thread(target=_accept, args=(menu, listener), daemon=True).start()


def _accept(menu: MenuState, listener: socket.socket) -> None:
    while True:
        peer, _ = listener.accept()
        threading.Thread(target=_answer, args=(menu, peer), daemon=True).start()


def _answer(menu: MenuState, peer: socket.socket) -> None:
    with peer, suppress(OSError, ValueError):  # fzf has moved on
        what, columns, subject = peer.recv(4096).decode().split(" ", 2)
        if what == "rows":
            peer.sendall(menu.shown.lines_to_search if subject.strip() else menu.shown.lines)
        else:
            peer.sendall(_preview(menu, what, subject, int(columns)).encode(errors="replace"))


def _preview(menu: MenuState, what: str, row: str, columns: int) -> str:
    try:
        with _one_preview:
            from reflectd.menu import preview  # with every topic; see `loop._act`

            if what == "facts":
                return preview.drawn(columns, menu.facts)
            return preview.render(menu, Choice("", row), columns)
    except Exception as error:
        return failures.explain(error)
