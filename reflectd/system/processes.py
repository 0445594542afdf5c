"""Asking after processes, and ending those that reflectd started.

A stored pid may be anyone's by now, or have been counted in another container. So a signal goes
only to a child, to our own group, or to a process that proves to be ours.
"""

import os
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from subprocess import Popen

import psutil
from psutil import Process, _psposix

# In the environment of every agent that reflectd starts, and so of all that those start.
MARK = "REFLECTD_JOB"
_UNSEEN = (psutil.Error, OSError, OverflowError, ValueError)


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


def proven(pid: int, proof: Callable[[Process], bool]) -> Process | None:
    """The process of that pid, if it passes `proof`. psutil notices if the pid is reused later."""
    # A sandbox with pids of its own may still show psutil the host's, and that proves nothing.
    if os.path.realpath("/proc/self") not in ("/proc/self", f"/proc/{os.getpid()}"):
        return None
    with suppress(*_UNSEEN):
        process = psutil.Process(pid)
        if proof(process):
            return process
    return None


def all_proven(proof: Callable[[Process], bool]) -> list[Process]:
    found = (proven(pid, proof) for pid in psutil.pids())
    return [process for process in found if process]


def runs(process: Process, *arguments: str) -> bool:
    """Whether its command line ends with these."""
    return tuple(process.cmdline()[-len(arguments) :]) == arguments


def send(number: int, receivers: Iterable[Process]) -> None:
    for process in receivers:
        with suppress(psutil.Error):
            process.send_signal(number)


def signal_group(leader: int, number: int) -> None:
    """For a process that leads its own group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def kill_marked(job_id: str) -> None:
    """Reaches even those that left their process group, where their environment can be read."""
    send(signal.SIGKILL, all_proven(lambda process: process.environ().get(MARK) == job_id))


def below(pid: int) -> list[Process]:
    """For a child of ours: all that it has started, and that still hangs from it."""
    process = proven(pid, lambda one: one.ppid() == os.getpid())
    with suppress(*_UNSEEN):
        return process.children(recursive=True) if process else []
    return []


def wait_in_front(child: Popen[bytes]) -> int:
    """Waits for a child that has the terminal, and returns its exit status.

    One that suspends its whole process group stops this process too, and the shell takes over.
    One that suspends only itself would leave the terminal to nobody, so it is woken again.
    """
    while True:
        _, status = os.waitpid(child.pid, os.WUNTRACED)
        if not os.WIFSTOPPED(status):
            child.returncode = os.waitstatus_to_exitcode(status)
            return child.returncode
        os.kill(child.pid, signal.SIGCONT)


def program_of(pid: int) -> Path | None:
    with suppress(*_UNSEEN):
        if program := Process(pid).exe():
            return Path(program)
    return None


def arguments_of(pid: int) -> list[str]:
    with suppress(*_UNSEEN):
        return Process(pid).cmdline()
    return []


def started(pid: int) -> float:
    """In seconds since the epoch."""
    with suppress(*_UNSEEN):
        return Process(pid).create_time()
    return 0


def has_variable(pid: int, name: str) -> bool:
    with suppress(*_UNSEEN):
        return bool(Process(pid).environ().get(name))
    return False


def children_running(argument: str) -> list[Process]:
    return all_proven(lambda one: one.ppid() == os.getpid() and argument in one.cmdline())


def terminal_of(pid: int) -> str:
    """Its own, or that of the nearest process above it that has one."""
    _forget_terminals()
    with suppress(*_UNSEEN):
        process: Process | None = Process(pid)
        while process and not process.terminal():
            process = process.parent()
        return str(process.terminal()) if process else ""
    return ""


def _forget_terminals() -> None:
    """psutil lists them only once, and the daemon outlives that list."""
    _psposix.get_terminal_map.cache_clear()  # type: ignore[attr-defined]


def in_terminals(name: str, folder: str) -> list[int]:
    """The pids of those that have a terminal, work in `folder`, and whose name opens so."""
    _forget_terminals()
    found = []
    for pid in psutil.pids():
        with suppress(*_UNSEEN):
            process = Process(pid)
            if process.cwd() == folder and process.name().startswith(name) and process.terminal():
                found.append(pid)
    return found
