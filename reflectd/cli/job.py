"""`reflectd job`."""

import sys

import click

from reflectd.cli import common
from reflectd.jobs import record, run_job, window
from reflectd.jobs.record import Job
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.system import processes
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.thinking import enhance


@click.group()
def job() -> None:
    """Watch and cancel the agents' runs."""


def _current(job_id: str) -> Job:
    return run_job.current(record.get(job_id))


def print_table(jobs: list[Job]) -> None:
    rows = [
        (
            one.id,
            one.agent,
            "ready" if one.awaits_collection and one.result else one.state,
            display.age((records.now() - one.created).total_seconds()),
            "-" if one.cost_usd is None else display.dollars(one.cost_usd),
            one.title,
        )
        for one in jobs
    ]
    common.table(("id", "agent", "state", "started", "cost", "about"), rows)


@job.command("list")
@click.option("--all", "everywhere", is_flag=True, help="Every project's jobs.")
@common.json_option
def list_(everywhere: bool, as_json: bool) -> None:
    """List this project's jobs, newest first."""
    problems: list[str] = []
    listed = record.listed(None if everywhere else Context.here().project, problems)
    for problem in problems:
        common.note(f"reflectd: {problem}")
    jobs = [run_job.current(one) for one in listed]
    if as_json:
        common.emit([common.job_fields(one) for one in jobs])
    elif jobs:
        print_table(jobs)
    elif not problems:
        common.say("No jobs yet. Ctrl-G in a session starts them.")


@job.command()
@click.argument("job_id", metavar="ID")
@click.option("--original", is_flag=True, help="Print only the draft that an enhancer was given.")
@common.json_option
def show(job_id: str, original: bool, as_json: bool) -> None:
    """Show a job's log, cost and result."""
    one = _current(job_id)
    if original:
        if not one.draft:
            raise ReflectdError(f"job {one.id} is no enhancement, so it has no original")
        text = enhance.original(one)
        sys.stdout.write(display.printable(text) if sys.stdout.isatty() else text)
        if loss := enhance.loss(one):
            common.note(f"\nreflectd: {loss}")
    elif as_json:
        common.emit(common.job_fields(one) | {"log": one.files.log_lines(), "original": one.draft})
    else:
        print_table([one])
        parts = {"Log": "\n".join(one.files.log_lines()), "Original": one.draft}
        parts |= {"Why": one.error, "Result": one.result, "Warning": one.warning}
        for heading, text in parts.items():
            if text:
                common.say(f"\n{heading}:\n{text}")


@job.command()
@click.argument("job_id", metavar="ID")
def attach(job_id: str) -> None:
    """Go to a job's window."""
    one = _current(job_id)
    if one.is_over or one.window is None:
        raise ReflectdError(
            f"job {one.id} is {one.state} and has no window; see `reflectd job show {one.id}`"
        )
    attached = window.visit(one.window)
    if attached and processes.wait_in_front(attached) and not _current(one.id).is_over:
        raise ReflectdError("tmux could not attach; run this in a terminal")


@job.command()
@click.argument("job_id", metavar="ID")
@common.needless_yes_option
@common.json_option
def cancel(job_id: str, as_json: bool) -> None:
    """Cancel a job. Its draft comes back."""
    one = run_job.ask_about("cancel", record.get(job_id).id)
    common.report(as_json, common.job_fields(one), f"Job {one.id} is {one.state}.")
