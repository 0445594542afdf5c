"""How a command waits for its job."""

import sys
from collections.abc import Callable
from typing import TypeVar

import click

from reflectd.cli import common
from reflectd.config.model import Mode
from reflectd.jobs.record import Job
from reflectd.jobs.run_job import ask_about
from reflectd.menu import progress, terminal
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError

Command = TypeVar("Command", bound=Callable[..., None])


def mode_options(command: Command) -> Command:
    command = click.option("--interactive", is_flag=True, help="Steer the agent yourself.")(command)
    return click.option("--auto", is_flag=True, help="Let the agent work alone.")(command)


def mode(context: Context, auto: bool, interactive: bool) -> Mode:
    if auto and interactive:
        raise click.UsageError("choose --auto or --interactive, not both")
    if auto:
        return "auto"
    if interactive:
        return "interactive"
    return context.config.agents.mode


def until_over(job: Job, note: str = "", *, quietly: bool = False) -> Job:
    """Returns a job that is done, or one that the user sent to the background."""
    tty = terminal.open_tty() if sys.stderr.isatty() and not quietly else None
    if tty is None and job.mode == "interactive":
        common.note(f"The agent waits for you: reflectd job attach {job.id}")
    try:
        job = progress.follow(job, tty, note)
    except KeyboardInterrupt:
        ask_about("cancel", job.id)
        raise
    if job.state in ("failed", "cancelled"):
        raise ReflectdError(
            f"the {job.noun} has no result: {job.error}; see `reflectd job show {job.id}`"
        )
    for remark in filter(None, (job.error, job.warning)):
        common.note(f"reflectd: {remark}")
    if not job.is_over:
        common.note(f"Going on in the background: reflectd job show {job.id}")
    return job
