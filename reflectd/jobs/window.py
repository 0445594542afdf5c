"""Where a job runs in tmux: beside its caller, or on reflectd's private server."""

import os
import re
import subprocess
from contextlib import suppress

from reflectd.jobs import pane, tmux
from reflectd.jobs.record import Job, Window
from reflectd.jobs.tmux import Env, Pane
from reflectd.system import paths, processes
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_PRINT = ("-d", "-P", "-F", "#{window_id} #{pane_id} #{pane_pid}")
# With no prefix key, the private server takes nothing from Claude Code but ctrl-q.
_PRIVATE_OPTIONS = {
    "prefix": "None",
    "escape-time": "10",
    "focus-events": "on",
    "mouse": "on",
    "default-terminal": "screen-256color",
    "extended-keys": "on",  # or Shift+Enter would submit
    "terminal-features[9]": "*:extkeys",
    "status-style": "reverse",
}
_HOW_TO_END = "say yes to send the result back · /exit cancels"
_SESSION_WAITS = " Your session is waiting · ctrl-q steps out, and then b releases it"
_TITLE_COLUMNS = 25
_NAME_COLUMNS = 20


def open_for(job: Job, command: list[str], env: Env) -> tuple[Window, int]:
    """Returns the window and the pid of `command`, which tmux runs with no shell."""
    own = tmux.pane_of(job.terminal, env)
    opened = _beside(own, job, command) if own else None
    return opened or _in_private(job, command, env)


def _label(job: Job) -> str:
    what_to_do = _HOW_TO_END if job.mode == "interactive" else "the agent works alone"
    return f"{display.title(job.title, _TITLE_COLUMNS)} · {what_to_do}"


def _name(job: Job) -> str:
    """Only words, because tmux runs `#(…)` in a name."""
    words = "-".join(re.findall(r"\w+", job.title))[:_NAME_COLUMNS].rstrip("-")
    return f"reflectd-{words or job.id}"


def _beside(own: Pane, job: Job, command: list[str]) -> tuple[Window, int] | None:
    wants_a_pane = job.mode == "interactive" and job.place == "pane"
    split = pane.split_for(own) if wants_a_pane else None
    making = split or ["new-window", "-t", f"{own.session}:", "-n", _name(job)]
    made = own.server.ask(*making, *_PRINT, *command)
    if not made.lines:
        return None
    window_id, pane_id, pid = made.lines[0].split()
    with suppress(ReflectdError):  # the agent has started, and can do without
        pane.label(own.server, pane_id, _label(job))
    return Window(socket=own.server.socket, id=window_id, pane=pane_id, private=False), int(pid)


def _in_private(job: Job, command: list[str], env: Env) -> tuple[Window, int]:
    server = tmux.server_at(str(paths.runtime() / "tmux.sock"), env)
    name = f"reflectd-{job.id}"
    status = {
        "@reflectd-label": pane.drawn(_label(job)),
        "status": "2",
        "status-format[0]": "#{@reflectd-label}",
        "status-format[1]": _SESSION_WAITS if job.is_in_a_menu else " ctrl-q steps out",
    }
    commands = [
        ["start-server"],
        *(["set", "-gq", *setting] for setting in _PRIVATE_OPTIONS.items()),
        ["bind", "-n", "C-q", "detach-client"],
        ["new-session", *_PRINT, "-s", name, "-n", name, "-x", "100", "-y", "30", *command],
        *(["set", "-t", f"={name}:", *setting] for setting in status.items()),
    ]
    # The server exits with its last window, and a client that meets it then has to try again.
    for _ in range(2):
        made = server.ask_all(commands)
        if made.lines:
            _, pane_id, pid = made.lines[0].split()
            opened = Window(socket=server.socket, id=f"={name}:", pane=pane_id, private=True)
            return opened, int(pid)
    raise ReflectdError(f"tmux could not open a window: {made.complaint}")


def close(job: Job, window: Window, env: Env) -> None:
    """Checks the command first: after a server restart, the id could be one of the user's panes."""
    with suppress(ReflectdError):
        server = tmux.server_at(window.socket, env)
        if f" job run {job.id}" in server.show(window.target, "#{pane_start_command}"):
            server.ask("kill-pane", "-t", window.target)
        if not window.private:
            pane.restore_borders(server, window.id)


def announce(job: Job, text: str, env: Env) -> None:
    if own := tmux.pane_of(job.terminal, env):
        own.server.ask("display-message", "-d", "5000", "-t", own.id, text)


def visit(window: Window) -> subprocess.Popen[bytes] | None:
    """Takes the user there. Where that means attaching, returns the attached client."""
    server = tmux.server_at(window.socket, os.environ)
    _select(server, window.target)
    if is_at_hand(window):
        return None
    attach = [server.program, "-u", "-S", window.socket, "attach-session", "-t", window.id]
    outside = {key: value for key, value in os.environ.items() if key != "TMUX"}
    # What tmux prints as it leaves, such as "[exited]", would stay on the user's screen.
    return subprocess.Popen(
        attach, env=outside, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def is_at_hand(window: Window) -> bool:
    """Whether this terminal is a pane of the same server."""
    return _own_pane(window) is not None


def come_back(window: Window) -> None:
    if own := _own_pane(window):
        with suppress(ReflectdError):
            _select(own.server, own.id)


def _own_pane(window: Window) -> Pane | None:
    if not os.environ.get("TMUX", "").startswith(f"{window.socket},"):
        return None
    return tmux.pane_of(processes.terminal_of(os.getpid()), os.environ)


def _select(server: tmux.Server, target: str) -> None:
    server.ask_all([["select-window", "-t", target], ["select-pane", "-t", target]])
