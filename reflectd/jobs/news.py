"""A passing line about a background job, in the client that asked for it.

At a session's start the host is asked to watch a file. Touching that file fires a hook, even in an
idle client, and the reply to the hook is the line.
"""

import time
from pathlib import Path

from reflectd.jobs import window
from reflectd.jobs.record import Job
from reflectd.system import paths, processes
from reflectd.text import display

_FRESH_SECONDS = 60
_unheard: dict[int, list[tuple[float, str]]] = {}


def listen(client_pid: int | None) -> tuple[str, ...]:
    """The files to watch. They go by the client's process, which outlasts /clear."""
    if client_pid is None:
        return ()
    if not _bell(client_pid).exists():
        _bell(client_pid).touch(0o600)
    return (str(_bell(client_pid)),)


def tell(job: Job, env: dict[str, str]) -> None:
    if job.client_pid and _bell(job.client_pid).exists():
        short = _state(job, if_failed="press Ctrl-G")  # the client gives it one line
        line = f"the {job.noun} of “{display.line(job.title, 20)}” {short}"
        _unheard.setdefault(job.client_pid, []).append((time.monotonic(), line))
        _bell(job.client_pid).write_text(job.id)
    state = _state(job, if_failed=f"see reflectd job show {job.id}")
    window.announce(f"reflectd: the {job.noun} {state}", env)


def _state(job: Job, if_failed: str) -> str:
    if job.state != "done":
        return f"failed: {if_failed}"
    return "is done" if job.collected else "is ready: press Ctrl-G"


def take(client_pid: int | None) -> list[str]:
    lines = _unheard.pop(client_pid or 0, [])
    return [line for at, line in lines if time.monotonic() - at < _FRESH_SECONDS]


def prune() -> None:
    for bell in paths.runtime().glob("news-[0-9]*"):
        client_pid = int(bell.name.removeprefix("news-"))
        if not processes.is_running(client_pid):
            bell.unlink(missing_ok=True)
            _unheard.pop(client_pid, None)


def _bell(client_pid: int) -> Path:
    return paths.runtime() / f"news-{client_pid}"
