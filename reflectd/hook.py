"""The hook client: forwards its standard input and environment, and prints the daemon's reply.

`hosts/hook_script.py` makes a program of this file by adding a first line and a call of `main`.
That runs after every answer, so it imports only what is built in. The rest of reflectd talks to
the daemon through these same functions.

    request   reflectd/1 OPERATION ENVIRONMENT_BYTES BODY_BYTES \\n environment body
    reply     reflectd/1 VERSION BODY_BYTES \\n body
"""

import _signal  # type: ignore[import-not-found]
import _socket
import posix
import sys
import time

PROTOCOL = b"reflectd/1"
DEADLINE_SECONDS = 0.85
# A session's note carries rules and is sent once, so it waits longer for a daemon that is starting.
COLD_START_SECONDS = 3.0
HOST_FOLDERS = (b"CLAUDE_CONFIG_DIR", b"CODEX_HOME")
# All that a daemon inherits. It outlives its starter, and must not hold that shell's credentials.
INHERITED = (b"HOME", b"PATH", b"USER", b"TMPDIR", *HOST_FOLDERS)


def xdg_folder(variable: bytes, default: bytes) -> bytes:
    base = posix.environ.get(variable, b"")
    if not base.startswith(b"/"):
        base = posix.environ[b"HOME"] + default
    return base + b"/reflectd"


def data_folder() -> bytes:
    return xdg_folder(b"XDG_DATA_HOME", b"/.local/share")


def is_private(folder: bytes) -> bool:
    status = posix.lstat(folder)
    return status.st_uid == posix.getuid() and status.st_mode & 0o170077 == 0o040000


def connect(timeout: float) -> _socket.socket:
    folder = posix.readlink(data_folder() + b"/run")
    # After a reboot, anyone could have made a folder of this name under /tmp.
    if not is_private(folder):
        raise FileNotFoundError(folder)
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    connection.settimeout(timeout)
    connection.connect(folder + b"/daemon.sock")
    return connection


def connect_or_start(command: list[str], timeout: float) -> _socket.socket:
    give_up = time.monotonic() + timeout
    starter = daemon = None
    try:
        while time.monotonic() < give_up:
            try:
                return connect(timeout)
            except (FileNotFoundError, ConnectionRefusedError):
                pass
            if starter is None:
                starter = _become_starter()
            elif daemon is None:
                daemon = _spawn(command)
            elif daemon and (ended := posix.waitpid(daemon, posix.WNOHANG))[0]:
                if ended[1]:
                    raise ConnectionRefusedError("the daemon failed to start")
                daemon = None  # it gave way to one that was shutting down
            time.sleep(0.01)
        raise TimeoutError("the daemon did not start")
    finally:
        if starter is not None:
            posix.close(starter)


def _become_starter() -> int | None:
    """Takes the start-up lock, so that twenty hooks at once start one interpreter."""
    import fcntl

    access = posix.O_WRONLY if posix.access(data_folder(), posix.W_OK) else posix.O_RDONLY
    lock = posix.open(data_folder() + b"/start.lock", posix.O_CREAT | access, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        posix.close(lock)
        return None
    return lock


def _spawn(command: list[str]) -> int:
    if pid := posix.fork():
        return pid
    try:
        posix.setsid()
        posix.chdir("/")
        nothing = posix.open("/dev/null", posix.O_RDWR)
        for standard in range(3):
            posix.dup2(nothing, standard)
        posix.closerange(3, 1024)
        kept = {k: v for k, v in posix.environ.items() if k in INHERITED or k[:4] == b"XDG_"}
        # By default glibc gives each thread a heap of its own, which never shrinks.
        posix.execve(command[0], command, kept | {b"MALLOC_ARENA_MAX": b"1"})
    finally:
        posix._exit(1)


def exchange(connection: _socket.socket, operation: bytes, body: bytes) -> tuple[bytes, bytes]:
    """Sends one request, and returns the daemon's version and its reply."""
    environment = b"\0".join([key + b"=" + value for key, value in posix.environ.items()])
    header = b"%s %s %d %d\n" % (PROTOCOL, operation, len(environment), len(body))
    try:
        connection.sendall(header + environment + body)
        head, _, reply = connection.recv(65536).partition(b"\n")
        protocol, version, size = head.split()
        while len(reply) < int(size) and (more := connection.recv(65536)):
            reply += more
    finally:
        connection.close()
    if protocol != PROTOCOL or len(reply) != int(size):
        raise ValueError("not a reply")
    return version, reply


def _give_up(*_: object) -> None:
    """Leaves a mark for `status` and `doctor`, and tells the client nothing."""
    try:
        flags = posix.O_CREAT | posix.O_WRONLY | posix.O_TRUNC
        posix.open(data_folder() + b"/hook-failed", flags, 0o600)
    finally:
        posix._exit(0)


def _is_down() -> bool:
    try:
        connect(DEADLINE_SECONDS).close()
    except (FileNotFoundError, ConnectionRefusedError):
        return True
    return False


def main(operation: bytes, start_daemon: list[str]) -> None:
    _signal.signal(_signal.SIGALRM, _give_up)
    try:
        # The tests allow more time, so that a busy machine does not fail them.
        seconds = float(posix.environ.get(b"REFLECTD_HOOK_SECONDS", DEADLINE_SECONDS))
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
        payload = sys.stdin.buffer.read()
        if b'"SessionStart"' in payload and seconds < COLD_START_SECONDS and _is_down():
            _signal.setitimer(_signal.ITIMER_REAL, seconds := COLD_START_SECONDS)
        _, reply = exchange(connect_or_start(start_daemon, seconds), operation, payload)
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
    except BaseException:
        _give_up()
    posix._exit(0)
