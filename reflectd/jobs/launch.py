"""Starting and ending `reflectd job run ID`, with all that it has started."""

import fcntl
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from reflectd import hosts
from reflectd.jobs import tmux, window
from reflectd.jobs.record import Job
from reflectd.system import files, paths, processes
from reflectd.system.errors import ReflectdError

GRACE_SECONDS = 4


def start(job: Job, caller_env: Mapping[str, str], exited: Callable[[], None]) -> None:
    # A worktree is often removed as its session ends, and an agent without tools reads no files.
    while not job.for_prompt and not os.path.isdir(job.cwd):
        job.cwd = os.path.dirname(os.path.abspath(job.cwd))
    if not os.path.isdir(job.cwd):
        raise ReflectdError(f"its folder {job.cwd} is gone")
    command = [*paths.SELF, "job", "run", job.id]
    if job.mode == "interactive":
        _start_in_tmux(job, command, caller_env)
        return
    if job.for_prompt and tmux.program(caller_env):
        with suppress(ReflectdError):  # an agent that works alone can do without
            _start_in_tmux(job, command, caller_env)
            return
    nothing = subprocess.DEVNULL
    child = subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
    )
    job.pid = child.pid

    def reap() -> None:
        child.wait()
        exited()

    threading.Thread(target=reap, daemon=True).start()


def _start_in_tmux(job: Job, command: list[str], caller_env: Mapping[str, str]) -> None:
    # A window has the environment of whoever started the server, so it is told our folders.
    folders = [f"XDG_DATA_HOME={paths.data().parent}", f"XDG_CONFIG_HOME={paths.config().parent}"]
    job.window, job.pid = window.open_for(job, ["/usr/bin/env", *folders, *command], caller_env)


def may_log_in_with(job: Job, hook_env: Mapping[str, str]) -> bool:
    """Whether a hook's environment can stand in for that of the job's own caller."""
    host = hosts.named(job.host)
    is_same_install = job.host_folder in ("", str(host.setup.folder(hook_env)))
    return is_same_install and (job.background or host.require_agents().HOOKS_HAVE_OWN_LOGIN)


def on_exit(job: Job, exited: Callable[[], None]) -> None:
    """The job's process holds a lock from before its claim until it ends, however it ends."""

    def watch() -> None:
        with suppress(FileNotFoundError), job.files.alive.open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)
        exited()

    threading.Thread(target=watch, daemon=True).start()


def is_alive(job: Job) -> bool:
    if job.claimed:
        return files.is_locked(job.files.alive)
    return job.pid is not None and processes.is_running(job.pid)


def stop(job: Job) -> None:
    """Gives the agent a moment to quit by itself, which is when the client books its cost."""
    if not job.claimed or job.pid is None:
        return
    leader = processes.proven(job.pid, lambda one: processes.runs(one, "job", "run", job.id))
    if leader and is_alive(job):
        # Listed now, while the leader proves that the group is the job's.
        group = processes.all_proven(lambda one: os.getpgid(one.pid) == leader.pid)
        processes.send(signal.SIGTERM, [leader])  # it passes that on, once: a second would be fatal
        give_up = time.monotonic() + GRACE_SECONDS
        while is_alive(job) and time.monotonic() < give_up:
            time.sleep(0.02)
        processes.send(signal.SIGKILL, group)
    processes.kill_marked(job.id)


def close_window(job: Job, caller_env: Mapping[str, str]) -> None:
    if job.window:
        window.close(job, job.window, caller_env or os.environ)
