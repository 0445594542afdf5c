"""The screen that a user watches while a job runs."""

import os
import time

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from reflectd.actions.context import ask_about
from reflectd.jobs import window
from reflectd.jobs.record import Job
from reflectd.menu import terminal
from reflectd.store import records

_POLL_SECONDS = 0.15
_LOG_LINES = 10


def follow(job: Job, tty: int | None, note: str = "") -> Job:
    """Returns when the job is over, or has been sent to the background."""
    if job.is_over:
        return job
    if tty is None:
        while not job.is_over:
            time.sleep(_POLL_SECONDS)
            job = ask_about("wait", job.id)
        return job
    with terminal.single_keys(tty), open(tty, "w", encoding="utf-8", closefd=False) as screen:
        console = Console(file=screen, force_terminal=True)
        go_there = job.mode == "interactive"
        while not job.is_over and job.watched:
            job = _watch(_visit(job) if go_there else job, tty, console, note)
            go_there = True
    if job.mode == "interactive" and job.watched:
        window.come_back(os.environ)
    return job


def _visit(job: Job) -> Job:
    attached = window.visit(job.window, os.environ) if job.window else None
    while attached and attached.poll() is None:
        time.sleep(_POLL_SECONDS)
        job = ask_about("wait", job.id)  # which also brings back a daemon that has died
    return ask_about("wait", job.id)


def _watch(job: Job, tty: int, console: Console, note: str) -> Job:
    """Also returns when the user wants to go to the agent."""
    if job.is_over:
        return job
    spinner = Spinner("dots", style="cyan")
    with Live(console=console, screen=True, auto_refresh=False, redirect_stdout=False) as live:
        while not job.is_over:
            live.update(_screen(job, spinner, note, console.width), refresh=True)
            key = terminal.read_key(tty, _POLL_SECONDS)
            if key in (terminal.CTRL_C, terminal.ESCAPE):
                return ask_about("cancel", job.id)
            if key.lower() == "b":
                return ask_about("release", job.id)
            if key in ("\r", "\n") and job.mode == "interactive":
                break
            job = ask_about("wait", job.id)
    return job


def _screen(job: Job, spinner: Spinner, note: str, columns: int) -> Padding:
    seconds = int((records.now() - (job.started or job.created)).total_seconds())
    verb = {"enhancer": "Enhancing", "expander": "Expanding"}.get(job.agent, "Reading")
    title = Text(f"{verb}: {job.title}", "bold")
    title.truncate(columns - 4, overflow="ellipsis")
    spinner.update(text=title)
    keys = "b background · esc cancel"
    if job.mode == "interactive":
        keys, lines = f"enter go to the agent · {keys}", ["The agent is waiting in its own window."]
    elif job.state == "queued":
        lines = ["Waiting for another job to end."]
    else:
        lines = job.files.log_lines()[-_LOG_LINES:] or ["Starting"]
    return Padding(
        Group(
            spinner,
            Text(f"  {job.model} · {seconds // 60}:{seconds % 60:02}  {note}\n", "dim"),
            *(Text(f"  {line}", no_wrap=True, overflow="ellipsis") for line in lines),
            Text(f"\n  {keys}", "cyan"),
        ),
        (1, 1),
    )
