"""Becoming the one daemon, and knowing when to stop being it."""

import fcntl
import os
import signal
import socket
import time
from contextlib import suppress

from reflectd import hook
from reflectd.daemon.side import SideFile
from reflectd.system import daemon_client, files, paths, processes

_SYSTEMD_SOCKET = 3
_BACKLOG = 256
_KEPT_PREFIXES = ("XDG_", "LISTEN_", "MALLOC_")


class LockedSocket:
    """The daemon's lock and its socket."""

    def __init__(self, listener: socket.socket, *, activated: bool) -> None:
        self.listener = listener
        self.activated = activated
        self._path = listener.getsockname()
        self._code = _installed_code()
        self.side = SideFile()

    def is_upgraded(self) -> bool:
        return _installed_code() not in (self._code, None)

    def is_cut_off(self) -> bool:
        """Logging out empties the runtime folder, and then nobody can reach this daemon."""
        return not os.path.exists(self._path) or not daemon_client.lock_path().exists()

    def is_stranded(self) -> bool:
        """An upgrade of Python has removed this one, and with it all that is not yet imported."""
        return not os.path.exists(os.__file__)

    def give_up_socket(self) -> None:
        self.side.withdraw()
        if not self.activated and not self.is_cut_off():
            os.unlink(self._path)


def claim() -> LockedSocket | None:
    """None if another daemon runs. This comes before the slow imports, so that hooks can queue."""
    files.make_folder(paths.data())
    with suppress(OSError):  # in a read-only folder, the daemon works from its memory
        paths.data().chmod(0o700)
    activated = os.environ.get("LISTEN_PID") == str(os.getpid())
    if not _take_lock(evict=activated):
        return None
    _forget_credentials()
    if activated:
        listener = socket.socket(fileno=_SYSTEMD_SOCKET)
        paths.remember_runtime(os.path.dirname(listener.getsockname()))
        return LockedSocket(listener, activated=True)
    paths.remember_runtime(str(paths.runtime()))
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    paths.socket().unlink(missing_ok=True)  # with the lock in hand, it can only be stale
    listener.bind(str(paths.socket()))
    paths.socket().chmod(0o600)
    listener.listen(_BACKLOG)
    return LockedSocket(listener, activated=False)


def _take_lock(*, evict: bool) -> bool:
    """Waits for a daemon on its way out, and ends one that has lost its socket."""
    access = os.O_RDWR if os.access(paths.data(), os.W_OK) else os.O_RDONLY
    lock = os.open(daemon_client.lock_path(), os.O_CREAT | access, 0o600)  # held until exit
    for attempt in range(100):
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if access == os.O_RDONLY:
                paths.runtime()  # a reboot has removed it
                lock = os.open(daemon_client.spare_lock_path(), os.O_CREAT | os.O_RDWR, 0o600)
                fcntl.flock(lock, fcntl.LOCK_EX)
            os.ftruncate(lock, 0)
            os.write(lock, str(os.getpid()).encode())
            return True
        if hook.is_out_of_reach() or (not evict and _is_served()):
            break
        if attempt == 10 and (holder := daemon_client.process()):
            processes.send(signal.SIGTERM, [holder])
        time.sleep(0.05)
    return False


def _is_served() -> bool:
    try:
        hook.connect(1).close()
    except (FileNotFoundError, ConnectionRefusedError):
        return False
    except OSError:
        pass
    return True


def _forget_credentials() -> None:
    """The private tmux server inherits this environment, and outlives the shell it came from."""
    for key in list(os.environ):
        if os.fsencode(key) not in hook.INHERITED and not key.startswith(_KEPT_PREFIXES):
            del os.environ[key]
    os.environ["LC_CTYPE"] = "C.UTF-8"  # without it, tmux draws underscores for all but ASCII


def _installed_code() -> tuple[int, int] | None:
    try:
        status = (paths.PACKAGE / "__init__.py").stat()
    except OSError:  # in mid-upgrade, or removed
        return None
    return status.st_ino, status.st_mtime_ns
