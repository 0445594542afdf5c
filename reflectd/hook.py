"""The hook client: forwards its standard input and environment, and prints the daemon's reply.

`hosts/hook_script.py` makes a program of this file by adding a first line and a call of `main`.
That runs after every answer, so it imports only what is built in, and keeps the second half as
text until it is needed. The rest of reflectd talks to the daemon through these same functions.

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
# A session's note is sent once, and a banned call runs once. Both wait for a starting daemon.
COLD_START_SECONDS = 3.0
# After a reply that ends so, the hook stays: Claude Code takes 1.5 s to load changed settings.
LINGER = b"\t"
LINGER_SECONDS = 2.0
TOLD_FOLDER = b"/told-of-outage"
_REST = ""
"""In the program, the second half of this file. Python compiles a program at each run."""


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


def _field(payload: bytes, name: bytes) -> bytes:
    """A plain word of the payload. Importing `json` would double the hook's time."""
    return payload.partition(b'"%s"' % name)[2].partition(b'"')[2].partition(b'"')[0]


def _told(payload: bytes) -> bytes:
    return told_mark(_field(payload, b"session_id"))


def told_mark(session: bytes) -> bytes:
    """The mark of a session that has been told of the outage."""
    return TOLD_FOLDER + b"/" + session[:100].hex().encode()


def main(operation: bytes, start_daemon: list[str]) -> None:
    payload = b""

    def when_late(*_: object) -> None:
        exec(_REST, globals())
        _wait_on_or_give_up(payload, longest - seconds)

    _signal.signal(_signal.SIGALRM, when_late)
    try:
        # The tests allow more time, so that a busy machine does not fail them.
        seconds = float(posix.environ.get(b"REFLECTD_HOOK_SECONDS", DEADLINE_SECONDS))
        longest = float(posix.environ.get(b"REFLECTD_START_SECONDS", COLD_START_SECONDS))
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
        payload = sys.stdin.buffer.read()
        try:
            connection = connect(seconds + longest)
        except OSError:
            exec(_REST, globals())
            connection = connect_or_start(start_daemon, seconds + longest)
        _, reply = exchange(connection, operation, payload)
        _signal.setitimer(_signal.ITIMER_REAL, 0)
    except BaseException:
        exec(_REST, globals())
        _give_up(payload)
    try:
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
        if reply.endswith(LINGER):
            time.sleep(LINGER_SECONDS)
        posix.unlink(data_folder() + _told(payload))  # the next outage is news again
    finally:
        posix._exit(0)


# The second half: where no daemon answers at once.

SIDE_FILE = b"/daemon.side"
SERVING = b"serving"
ELSEWHERE = (
    "the daemon runs on the other side of a container or sandbox that shares this data folder; "
    "run `reflectd daemon stop` there, or give the container its own XDG_DATA_HOME"
)
_OFF_HERE = "no checks, private rules or recording in this session: " + ELSEWHERE
UNTOLD = b".untold"
HAS_END_CHECKS = b".ends"
_OPENINGS = (b"SessionStart", b"ReflectdLook")
_END_UNCHECKED = (
    "this turn's end went unchecked, because the daemon did not answer. "
    "So will others until it does; run `reflectd doctor`"
)
_UNCHECKED = (
    "a tool call went through unchecked, because the daemon did not answer. "
    "So will others until it does; run `reflectd doctor`"
)
HOST_FOLDERS = (b"CLAUDE_CONFIG_DIR", b"CODEX_HOME")
# All that a daemon inherits. It outlives its starter, and must not hold that shell's credentials.
INHERITED = (b"HOME", b"PATH", b"USER", b"TMPDIR", *HOST_FOLDERS)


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
                if is_out_of_reach():
                    raise ConnectionRefusedError(ELSEWHERE)
                starter = _become_starter()
            elif daemon is None:
                daemon = spawn(command)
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


def spawn(command: list[str]) -> int:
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


def own_side() -> list[bytes]:
    """Names the pids that this process sees, and then the files. There is one side on macOS."""
    try:
        with open("/proc/sys/kernel/random/boot_id", "rb") as boot:
            pids = boot.read().strip() + posix.readlink(b"/proc/self/ns/pid")
        return [pids, posix.readlink(b"/proc/self/ns/mnt")]
    except OSError:
        return [b"-", b"-"]


def daemons_side() -> list[bytes]:
    """Its `own_side`, and then SERVING once it does. Empty unless a daemon has a socket."""
    import fcntl

    try:
        with open(data_folder() + SIDE_FILE, "rb") as file:
            words = file.read().split()
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return words
    except OSError:
        pass
    return []


def is_out_of_reach() -> bool:
    if daemons_side()[:2] in ([], own_side()):
        return False
    try:
        connect(0.1).close()
    except OSError:
        return True
    return False


def _wait_on_or_give_up(payload: bytes, more_seconds: float) -> None:
    if more_seconds <= 0 or not _may_wait(payload):
        _give_up(payload)
    _signal.signal(_signal.SIGALRM, lambda *_: _give_up(payload, has_waited=True))
    _signal.setitimer(_signal.ITIMER_REAL, more_seconds)


def _may_wait(payload: bytes) -> bool:
    event = _field(payload, b"hook_event_name")
    # A daemon that has only just begun to serve has yet to load the checks.
    is_starting = SERVING not in daemons_side() or _age(SIDE_FILE) < 2
    if event == b"PreToolUse" or _has_end_checks(payload):
        return is_starting and _age(b"/hook-waited") > 60
    if event == b"Stop":  # it shows what the sandbox left for a daemon that was down
        return is_starting and _is_spool_busy()
    # A command that is given up goes on to the model, though the daemon may yet carry it out.
    return event == b"UserPromptExpansion" or (is_starting and event in _OPENINGS)


def _has_end_checks(payload: bytes) -> bool:
    is_stop = _field(payload, b"hook_event_name") == b"Stop"
    return is_stop and _has(_told(payload) + HAS_END_CHECKS)


def _is_spool_busy() -> bool:
    """A request waits there, or has only just been taken."""
    try:
        return bool(posix.listdir(data_folder() + b"/spool")) or _age(b"/spool") < 2
    except OSError:
        return False


def _give_up(payload: bytes, has_waited: bool = False) -> None:
    try:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        event = _field(payload, b"hook_event_name")
        if is_out_of_reach():  # no mark for `status`, for all is well on the daemon's side
            if event in (b"SessionStart", b"Stop", b"PreToolUse"):
                _tell_once(payload, _OFF_HERE)
            return
        if event == b"PreToolUse" or _has_end_checks(payload):
            _tell_once(payload, _END_UNCHECKED if event == b"Stop" else _UNCHECKED)
            if has_waited:
                _leave(b"/hook-waited")
        elif event == b"Stop" and _has(_told(payload) + UNTOLD):
            _tell_once(payload, _UNCHECKED)
        _leave(b"/hook-failed")
    finally:
        posix._exit(0)


def _tell_once(payload: bytes, line: str) -> None:
    """Both hosts show this reply to the user, and decide nothing by it."""
    told = _told(payload)
    if _has(told):
        return
    is_shown = not _field(payload, b"agent_id")  # a subagent's is not, so the turn's end tells
    if is_shown:
        posix.write(1, b'{"systemMessage": "reflectd: %s"}' % line.encode())
    if not _has(TOLD_FOLDER):
        posix.mkdir(data_folder() + TOLD_FOLDER, 0o700)
    _leave(told if is_shown else told + UNTOLD)
    if is_shown and _has(told + UNTOLD):
        posix.unlink(data_folder() + told + UNTOLD)


def _has(mark: bytes) -> bool:
    return posix.access(data_folder() + mark, posix.F_OK)


def _age(mark: bytes) -> float:
    try:
        return abs(time.time() - posix.stat(data_folder() + mark).st_mtime)
    except OSError:
        return float("inf")


def _leave(mark: bytes) -> None:
    posix.close(
        posix.open(data_folder() + mark, posix.O_CREAT | posix.O_WRONLY | posix.O_TRUNC, 0o600)
    )
