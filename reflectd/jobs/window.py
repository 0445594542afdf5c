"""A job's tmux window, in its caller's session or on reflectd's private server.

No user's text reaches tmux: it runs `#(...)` in a window name or a start folder, and a `;` or a
newline breaks the call.
"""

import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from reflectd.jobs.record import Job, Window
from reflectd.system import paths
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from libtmux import Server

MISSING = "tmux is missing; install it with apt or brew"
_PRINT = ("-d", "-P", "-F", "#{window_id} #{pane_pid}")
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


def program(env: Mapping[str, str]) -> str | None:
    return shutil.which("tmux", path=env.get("PATH"))


def own_socket(env: Mapping[str, str]) -> str:
    """The server that the caller sits in, if any."""
    return env.get("TMUX", "").rsplit(",", 2)[0]


def open_for(job: Job, command: list[str], env: Mapping[str, str]) -> tuple[Window, int]:
    """Returns the window and the pid of `command`, which tmux runs with no shell."""
    name = f"reflectd-{job.id}"
    what_to_do = _HOW_TO_END if job.mode == "interactive" else "the agent works alone"
    hint = f" reflectd · {what_to_do} "
    return _beside_the_caller(name, hint, command, env) or _in_private(name, hint, command, env)


def _beside_the_caller(
    name: str, hint: str, command: list[str], env: Mapping[str, str]
) -> tuple[Window, int] | None:
    socket = own_socket(env)
    if not socket:
        return None
    server = _server(socket, env)
    asked = server.cmd("display-message", "-p", "-t", env.get("TMUX_PANE", ""), "#{session_id}")
    if not asked.stdout:
        return None
    made = server.cmd("new-window", *_PRINT, "-t", f"{asked.stdout[0]}:", "-n", name, *command)
    if not made.stdout:
        return None
    window_id, pid = made.stdout[0].split()
    set_option = ("set", "-w", "-t", window_id, "--")
    show_border = (*set_option, "pane-border-status", "bottom")
    server.cmd(*show_border, ";", *set_option, "pane-border-format", hint)
    return Window(socket=socket, id=window_id, private=False), int(pid)


def _in_private(
    name: str, hint: str, command: list[str], env: Mapping[str, str]
) -> tuple[Window, int]:
    socket = str(paths.runtime() / "tmux.sock")
    setup = []
    for option, value in _PRIVATE_OPTIONS.items():
        setup += ["set", "-gq", option, value, ";"]
    setup += ["bind", "-n", "C-q", "detach-client", ";"]
    create = ["new-session", *_PRINT, "-s", name, "-n", name, "-x", "100", "-y", "30", *command]
    create += [";", "set", "-t", f"={name}:", "status-format[0]", f"{hint}· ctrl-q steps out"]
    # The server exits with its last window, and a client that meets it then has to try again.
    for _ in range(2):
        made = _server(socket, env).cmd("start-server", ";", *setup, *create)
        if made.stdout:
            pid = made.stdout[0].split()[1]
            return Window(socket=socket, id=f"={name}:", private=True), int(pid)
    raise ReflectdError(f"tmux could not open a window: {' '.join(made.stderr)}")


def close(job_id: str, window: Window, env: Mapping[str, str]) -> None:
    """Checks the name first: after a server restart, the id could be one of the user's windows."""
    with suppress(ReflectdError):
        server = _server(window.socket, env)
        name = server.cmd("display-message", "-p", "-t", window.id, "#{window_name}").stdout
        if name == [f"reflectd-{job_id}"]:
            server.cmd("kill-window", "-t", window.id)


def announce(text: str, env: Mapping[str, str]) -> None:
    if (socket := own_socket(env)) and program(env):
        target = env.get("TMUX_PANE", "")
        _server(socket, env).cmd("display-message", "-d", "5000", "-t", target, text)


def visit(window: Window, env: Mapping[str, str]) -> subprocess.Popen[bytes] | None:
    """Takes the user there. Where that means attaching, returns the attached client."""
    server = _server(window.socket, env)
    if own_socket(env) == window.socket:
        server.cmd("select-window", "-t", window.id)
        return None
    attach = [program(env) or "tmux", "-u", "-S", window.socket, "attach-session", "-t", window.id]
    outside = {key: value for key, value in env.items() if key != "TMUX"}
    # What tmux prints as it leaves, such as "[exited]", would stay on the user's screen.
    return subprocess.Popen(
        attach, env=outside, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def come_back(env: Mapping[str, str]) -> None:
    if (socket := own_socket(env)) and program(env):
        _server(socket, env).cmd("select-window", "-t", env.get("TMUX_PANE", ""))


def _server(socket: str, env: Mapping[str, str]) -> "Server":
    from libtmux import Server  # slow to import, and most daemons never open a window

    if (tmux := program(env)) is None:
        raise ReflectdError(MISSING)
    return Server(socket_path=socket, config_file="/dev/null", tmux_bin=tmux)
