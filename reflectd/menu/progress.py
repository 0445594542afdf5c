"""The screen that a user watches while a job runs."""

import select
import socket
import threading

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from reflectd.jobs import run_job, window
from reflectd.jobs.record import Job
from reflectd.menu import terminal
from reflectd.store import records
from reflectd.system import processes

_FRAME_SECONDS = 0.15
_LOG_LINES = 10


class _Waiter:
    """Waits on the daemon while the screen is drawn, and brings back one that has died."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._failure: Exception | None = None
        self.over, self._writer = socket.socketpair()
        """Becomes readable when the job is over."""
        threading.Thread(target=self._wait, daemon=True).start()

    @property
    def job(self) -> Job:
        if self._failure:
            raise self._failure
        return self._job

    def _wait(self) -> None:
        with self._writer:
            try:
                while not self._job.is_over and self.over.fileno() >= 0:
                    self._job = run_job.when_changed(self._job)
            except Exception as error:
                self._failure = error


def follow(job: Job, tty: int | None, note: str = "") -> Job:
    """Returns when the job is over, or has been sent to the background."""
    while tty is None and not job.is_over:
        job = run_job.when_changed(job)
    if tty is None or job.is_over:
        return job
    waiter = _Waiter(job)
    with (
        waiter.over,
        terminal.single_keys(tty),
        open(tty, "w", encoding="utf-8", closefd=False) as screen,
    ):
        console = Console(file=screen, force_terminal=True)
        go_there = job.mode == "interactive"
        while not job.is_over and job.watched:
            if go_there and _visit(waiter.job):
                job = run_job.current(waiter.job)
                if job.is_over:
                    break
            job = _watch(waiter, tty, console, note)
            go_there = True
    if job.mode == "interactive" and job.watched and job.window:
        window.come_back(job.window)
    return job


def _visit(job: Job) -> bool:
    """Whether the user was attached to the agent's window, and is back."""
    if job.window is None:
        return False
    if attached := window.visit(job.window):
        processes.wait_in_front(attached)
    return attached is not None


def _watch(waiter: _Waiter, tty: int, console: Console, note: str) -> Job:
    """Also returns when the user wants to go to the agent."""
    spinner = Spinner("dots", style="cyan")
    with Live(console=console, screen=True, auto_refresh=False, redirect_stdout=False) as live:
        while not (job := waiter.job).is_over:
            live.update(_screen(job, spinner, note, console.width), refresh=True)
            select.select([tty, waiter.over.fileno()], [], [], _FRAME_SECONDS)
            key = terminal.read_key(tty, 0)
            if key in (terminal.CTRL_C, terminal.ESCAPE):
                return run_job.ask_about("cancel", job.id)
            if key.lower() == "b":
                return run_job.ask_about("release", job.id)
            if key in ("\r", "\n") and job.mode == "interactive":
                break
    return job


def _screen(job: Job, spinner: Spinner, note: str, columns: int) -> Padding:
    seconds = int(job.seconds_run)
    if job.state == "queued":
        seconds = int((records.now() - job.created).total_seconds())
    title = Text(f"{job.doing}: {job.title}", "bold")
    title.truncate(columns - 4, overflow="ellipsis")
    spinner.update(text=title)
    keys = "b background · esc cancel"
    if job.mode == "interactive":
        keys = f"enter go to the agent · {keys}"
        lines = ["The agent is waiting for you."]
    elif job.state == "queued":
        lines = ["Waiting for another job to end."]
    else:
        lines = job.files.log_lines()[-_LOG_LINES:] or ["Starting"]
    if job.is_in_a_menu:
        lines += ["", "Your session is waiting. Press b to release it; the agent goes on."]
    return Padding(
        Group(
            spinner,
            Text(f"  {job.model} · {seconds // 60}:{seconds % 60:02}  {note}\n", "dim"),
            *(Text(f"  {line}", no_wrap=True, overflow="ellipsis") for line in lines),
            Text(f"\n  {keys}", "cyan"),
        ),
        (1, 1),
    )
