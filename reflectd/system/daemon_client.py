"""Asking, starting and stopping the daemon."""

import json
import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from reflectd import __version__, hook
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError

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
    written = (spare if files.is_locked(spare) else lock_path()).read_text()
    return int(written) if written.isdigit() else None


def call(operation: str, **arguments: object) -> Any:
    """Starts the daemon if it is down, and replaces one that is older than this client."""
    version, reply = _persist(operation, arguments)
    # Only the newer side restarts the other, so mixed versions cannot loop.
    if operation == "ping" and _numbers(version) < _numbers(__version__):
        stop()
        _, reply = _exchange(operation, arguments)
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
    for ending in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.kill(running, ending)
        give_up = time.monotonic() + 4
        while time.monotonic() < give_up:
            if pid() != running:
                return True
            time.sleep(0.02)
    raise ReflectdError(f"the daemon (pid {running}) does not stop")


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


def _exchange(operation: str, arguments: dict[str, object]) -> tuple[str, dict[str, Any]]:
    files.make_folder(paths.data())
    try:
        connection = hook.connect_or_start([*paths.SELF, "daemon", "run"], _TIMEOUT_SECONDS)
    except OSError as error:
        cause = error.strerror or error
        raise ReflectdError(
            f"could not reach the daemon ({cause}); run `reflectd doctor`"
        ) from None
    try:
        version, reply = hook.exchange(
            connection, operation.encode(), json.dumps(arguments).encode()
        )
    except TimeoutError:
        raise ReflectdError(STUCK) from None
    return version.decode(), json.loads(reply)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]
