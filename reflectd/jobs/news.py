"""A passing line about a background job, in a client that asked for it and runs no mod.

At a session's start the host is asked to watch a file. Touching that file fires a hook, even in an
idle client, and the reply to the hook is the line.
"""

import time
from contextlib import suppress
from pathlib import Path

from reflectd.jobs import window
from reflectd.jobs.record import Job
from reflectd.sessions import mod
from reflectd.system import paths, processes
from reflectd.system.errors import ReflectdError
from reflectd.text import display, log

_FRESH_SECONDS = 60
_unheard: dict[int, list[tuple[float, Job, str]]] = {}


def listen(client_pid: int | None) -> tuple[str, ...]:
    """The files to watch. They go by the client's process, which outlasts /clear."""
    if client_pid is None:
        return ()
    if not _bell(client_pid).exists():
        _bell(client_pid).touch(0o600)
    return (str(_bell(client_pid)),)


def is_left_to_the_mod(job: Job) -> bool:
    return job.for_prompt and not job.target and mod.runs_in(job.client_pid)


def tell(job: Job, env: dict[str, str]) -> None:
    if is_left_to_the_mod(job):
        return
    if job.client_pid and _bell(job.client_pid).exists():
        short = _state(job, if_failed="press Ctrl-G")  # the client gives it one line
        line = f"the {job.noun} of “{display.line(job.title, 20)}” {short}"
        _unheard.setdefault(job.client_pid, []).append((time.monotonic(), job.model_copy(), line))
        _bell(job.client_pid).write_text(job.id)
    state = _state(job, if_failed=f"see reflectd job show {job.id}")
    window.announce(job, f"reflectd: the {job.noun} {state}", env)


def ring(job: Job) -> None:
    """At each change, so that a mod asks what to show."""
    if job.for_prompt:
        with log.guard(f"ringing for job {job.id}"):
            mod.ring(job.client_pid, job.session)


def _state(job: Job, if_failed: str) -> str:
    if job.state != "done":
        return f"failed: {if_failed}"
    return "is done" if job.collected else "is ready: press Ctrl-G"


def take(client_pid: int | None) -> list[str]:
    lines = _unheard.pop(client_pid or 0, [])
    fresh = [(job, line) for at, job, line in lines if time.monotonic() - at < _FRESH_SECONDS]
    return [line for job, line in fresh if not _was_taken_since(job)]


def _was_taken_since(job: Job) -> bool:
    with suppress(ReflectdError, OSError):
        return not job.collected and Job.load(job.files.record).collected
    return False


def prune() -> None:
    for bell in paths.runtime().glob("news-[0-9]*"):
        client_pid = int(bell.name.removeprefix("news-"))
        if not processes.is_running(client_pid):
            bell.unlink(missing_ok=True)
            _unheard.pop(client_pid, None)


def _bell(client_pid: int) -> Path:
    return paths.runtime() / f"news-{client_pid}"
