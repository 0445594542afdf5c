"""Asking a tmux server, which may be stopped, and finding the pane that a terminal is."""

import shutil
import signal
import threading
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

from reflectd.system import processes
from reflectd.system.errors import ReflectdError

Env = Mapping[str, str]
MISSING = "tmux is missing; install it with apt or brew"
_PATIENCE_SECONDS = 3
_ABOUT_A_PANE = "#{pane_tty} #{session_id} #{window_width}"


class Answer(NamedTuple):
    lines: list[str]
    complaint: str


class Server(NamedTuple):
    socket: str
    program: str

    def ask(self, *words: str) -> Answer:
        """libtmux waits for ever, so it does that in a thread."""
        from libtmux import Server as Tmux  # slow to import, and most daemons open no window

        tmux = Tmux(socket_path=self.socket, config_file="/dev/null", tmux_bin=self.program)
        answers: SimpleQueue[Answer] = SimpleQueue()

        def wait() -> None:
            try:
                done = tmux.cmd(*words)
                answers.put(Answer(done.stdout, " ".join(done.stderr)))
            except Exception as error:
                answers.put(Answer([], str(error)))

        threading.Thread(target=wait, daemon=True).start()
        try:
            return answers.get(timeout=_PATIENCE_SECONDS)
        except Empty:
            processes.send(signal.SIGKILL, processes.children_running(f"-S{self.socket}"))
            raise ReflectdError(f"the tmux server at {self.socket} does not answer") from None

    def ask_all(self, commands: list[list[str]]) -> Answer:
        """In one call."""
        return self.ask(*[word for command in commands for word in (";", *command)][1:])

    def show(self, target: str, template: str) -> str:
        """Empty if the target is gone."""
        return "".join(self.ask("display-message", "-p", "-t", target, template).lines)


class Pane(NamedTuple):
    server: Server
    id: str
    session: str
    window_columns: int


def program(env: Env) -> str | None:
    return shutil.which("tmux", path=env.get("PATH"))


def server_at(socket: str, env: Env) -> Server:
    if (found := program(env)) is None:
        raise ReflectdError(MISSING)
    return Server(socket, found)


def pane_of(terminal: str, env: Env) -> Pane | None:
    """An editor or a terminal that was started from a pane has its variables, and is not it."""
    socket = env.get("TMUX", "").rsplit(",", 2)[0]
    pane = env.get("TMUX_PANE", "")
    if not (terminal and socket and pane):
        return None
    with suppress(ReflectdError):
        server = server_at(socket, env)
        match server.show(pane, _ABOUT_A_PANE).split():
            case [its_terminal, session, columns] if its_terminal == terminal:
                return Pane(server, pane, session, int(columns))
    return None
