"""Asking after processes, and ending those that reflectd started.

A stored pid may be anyone's by now, or have been counted in another container. So a signal goes
only to a child, to our own group, or to a process that proves to be ours. psutil and `signal` load
late, because the menu's first paint has no use for them.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

    from psutil import Process

# In the environment of every agent that reflectd starts, and so of all that those start.
MARK = "REFLECTD_JOB"


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


def proven(pid: int, proof: Callable[["Process"], bool]) -> "Process | None":
    """The process of that pid, if it passes `proof`. psutil notices if the pid is reused later."""
    import psutil

    # A sandbox with pids of its own may still show the host's /proc, and that proves nothing.
    if os.path.realpath("/proc/self") not in ("/proc/self", f"/proc/{os.getpid()}"):
        return None
    with suppress(psutil.Error, OSError, OverflowError):
        process = psutil.Process(pid)
        if proof(process):
            return process
    return None


def all_proven(proof: Callable[["Process"], bool]) -> list["Process"]:
    import psutil

    found = (proven(pid, proof) for pid in psutil.pids())
    return [process for process in found if process]


def runs(process: "Process", *arguments: str) -> bool:
    """Whether its command line ends with these."""
    return tuple(process.cmdline()[-len(arguments) :]) == arguments


def send(number: int, receivers: Iterable["Process"]) -> None:
    import psutil

    for process in receivers:
        with suppress(psutil.Error):
            process.send_signal(number)


def signal_group(leader: int, number: int) -> None:
    """For a process that leads its own group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def kill_marked(job_id: str) -> None:
    """Reaches even those that left their process group."""
    import signal

    send(signal.SIGKILL, all_proven(lambda process: process.environ().get(MARK) == job_id))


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
