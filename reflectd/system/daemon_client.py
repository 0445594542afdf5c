"""Asking, starting and stopping the daemon."""

import _socket
import json
import os
import signal
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reflectd import __version__, hook
from reflectd.system import files, paths, processes
from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from psutil import Process

_TIMEOUT_SECONDS = 20
STUCK = "the daemon does not answer; run `reflectd daemon stop`, then `reflectd daemon start`"


def lock_path() -> Path:
    return paths.data() / "daemon.lock"


def spare_lock_path() -> Path:
    """Holds the pid of a daemon that started while the data folder was read-only."""
    return paths.data() / "run" / "daemon.lock"


def pid() -> int | None:
    """A held lock says that the daemon lives. A pid alone could be anyone's by now."""
    if not files.is_locked(lock_path()):
        return None
    spare = spare_lock_path()
    held = spare if files.is_locked(spare) else lock_path()
    written = held.read_text()
    return int(written) if written.isdigit() else None


def process() -> "Process | None":
    """The daemon, if its pid proves to be the daemon's on this side of any container."""
    running = pid()
    if running is None or running == os.getpid() or _has_other_pids():
        return None
    return processes.proven(running, _is_the_daemon)


def _is_the_daemon(candidate: "Process") -> bool:
    if not processes.runs(candidate, "daemon", "run"):
        return False
    lock = os.path.realpath(lock_path())
    return any(file.path == lock for file in candidate.open_files())


def _has_other_pids() -> bool:
    side = hook.daemons_side()
    return bool(side) and side[0] != hook.own_side()[0]


def problem() -> str:
    """Why a daemon that runs is of no use here, with the remedy. Starts none."""
    if pid() is None or answers():
        return ""
    return hook.ELSEWHERE if is_elsewhere() else STUCK


def is_elsewhere() -> bool:
    return hook.is_out_of_reach() or (process() is None and pid() is not None)


def call(operation: str, **arguments: object) -> Any:
    """Starts the daemon if it is down, and replaces one that is older than this client."""
    # Its agent would run outside the container, and take our client's pid for another's.
    if operation == "submit" and _has_other_pids():
        raise ReflectdError(f"no agent can start here: {hook.ELSEWHERE}")
    version, reply = _persist(operation, arguments)
    # Only the newer side restarts the other, so mixed versions cannot loop.
    if operation == "ping" and _numbers(version) < _numbers(__version__):
        _replace(reply.get("result"))
        _, reply = _persist(operation, arguments)
    if "error" in reply:
        raise ReflectdError(reply["error"])
    return reply["result"]


def start() -> int:
    return int(call("ping"))


def answers() -> bool:
    """Whether a running daemon responds. Starts none."""
    try:
        hook.exchange(hook.connect(2), b"ping", b"{}")
    except (OSError, ValueError):
        return False
    return True


def stop() -> bool:
    running = pid()
    if running is None:
        return False
    daemon = process()
    if daemon is None:
        # One that is in the middle of exiting has nothing left to prove itself by.
        if _has_other_pids() or not _ends(running):
            raise ReflectdError(hook.ELSEWHERE)
        return True
    for ending in (signal.SIGTERM, signal.SIGKILL):
        processes.send(ending, [daemon])
        if _ends(running):
            return True
    raise ReflectdError(f"the daemon (pid {running}) does not stop")


def _replace(old_pid: object) -> None:
    """With the start-up lock in hand, or an old client that waits would start its own."""
    with files.lock(paths.data() / "start.lock"):
        if pid() not in (old_pid, None):
            return  # another command has done it meanwhile
        stop()
        daemon = hook.spawn([*paths.SELF, "daemon", "run"])
        give_up = time.monotonic() + _TIMEOUT_SECONDS
        while not answers() and time.monotonic() < give_up:
            if os.waitpid(daemon, os.WNOHANG)[0]:
                return
            time.sleep(0.01)


def _ends(running: int) -> bool:
    give_up = time.monotonic() + 4
    while time.monotonic() < give_up:
        if pid() != running:
            return True
        time.sleep(0.02)
    return False


def _persist(operation: str, arguments: dict[str, object]) -> tuple[str, dict[str, Any]]:
    """The daemon may die or restart in mid-request, and every operation is safe to repeat.

    A wait is long enough to outlive several daemons, so only failures in quick succession count.
    """
    failures = 0
    while failures < 3:
        began = time.monotonic()
        try:
            return _exchange(operation, arguments)
        except (ConnectionError, ValueError):
            is_long_wait = operation == "wait" and time.monotonic() - began > 2
            failures = 0 if is_long_wait else failures + 1
    raise ReflectdError(STUCK)


def connect(seconds: float) -> _socket.socket:
    """Starts the daemon if it is down."""
    files.make_folder(paths.data())
    try:
        return hook.connect_or_start([*paths.SELF, "daemon", "run"], seconds)
    except OSError as error:
        if is_elsewhere():
            raise ReflectdError(hook.ELSEWHERE) from None
        cause = error.strerror or error
        raise ReflectdError(
            f"could not reach the daemon ({cause}); run `reflectd doctor`"
        ) from None


def _exchange(operation: str, arguments: dict[str, object]) -> tuple[str, dict[str, Any]]:
    connection = connect(_TIMEOUT_SECONDS)
    try:
        version, reply = hook.exchange(
            connection, operation.encode(), json.dumps(arguments).encode()
        )
    except TimeoutError:
        raise ReflectdError(STUCK) from None
    return version.decode(), json.loads(reply)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]
