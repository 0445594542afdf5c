"""Asking after processes, and ending those that reflectd started."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

# In the environment of every agent that reflectd starts, and so of all that those start.
MARK = "REFLECTD_JOB"


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


def wait_in_front(child: "Popen[bytes]") -> int:
    """Waits for a child that has the terminal, and returns its exit status.

    One that suspends its whole process group stops this process too, and the shell takes over.
    One that suspends only itself would leave the terminal to nobody, so it is woken again.
    """
    import signal

    while True:
        _, status = os.waitpid(child.pid, os.WUNTRACED)
        if not os.WIFSTOPPED(status):
            child.returncode = os.waitstatus_to_exitcode(status)
            return child.returncode
        os.kill(child.pid, signal.SIGCONT)


def signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def kill_marked(job_id: str) -> None:
    """Reaches even those that left their process group. It finds none where there is no /proc."""
    import signal  # slow to import, and the menu has no use for it

    mark = f"{MARK}={job_id}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes().split(b"\0"):
                os.kill(int(process.name), signal.SIGKILL)


def program_of(pid: int) -> Path | None:
    try:
        return Path(f"/proc/{pid}/exe").readlink()
    except OSError:
        return None


def arguments_of(pid: int) -> list[str]:
    """None are found where there is no /proc."""
    try:
        return os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")[:-1]
    except OSError:
        return []
