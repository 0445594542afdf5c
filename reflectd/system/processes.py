"""Asking after processes, and ending those that reflectd started."""

import os
from contextlib import suppress
from pathlib import Path

# In the environment of every agent that reflectd starts, and so of all that those start.
MARK = "REFLECTD_JOB"


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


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
