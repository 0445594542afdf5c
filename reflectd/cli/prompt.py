"""The commands that work on a prompt."""

import sys
from pathlib import Path

import click

from reflectd.cli import common, waiting
from reflectd.menu import entry
from reflectd.sessions.context import Context
from reflectd.thinking import enhance as enhancing


@click.command()
@click.argument("file", required=False, type=click.Path())
def menu(file: str | None) -> None:
    """Open the menu, as Ctrl-G does.

    A FILE that is not a session's prompt goes straight to your editor. With no FILE, the
    result is printed.
    """
    sys.exit(entry.run([file] if file else []))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@waiting.mode_options
@click.option(
    "--no-wait", is_flag=True, help="Print the job's id at once; FILE is rewritten later."
)
@common.json_option
def enhance(file: Path, auto: bool, interactive: bool, no_wait: bool, as_json: bool) -> None:
    """Have an agent enhance the draft prompt in FILE."""
    file.stat()
    context = Context.here()
    job = enhancing.start(
        context, file, waiting.mode(context, auto, interactive), watched=not no_wait
    )
    if no_wait and job.state != "failed":
        common.report(as_json, common.job_fields(job), job.id)
        return
    job = waiting.until_over(job)
    done = f"Rewrote {file}. `reflectd job show {job.id} --original` prints the original."
    common.report(as_json, common.job_fields(job), done if job.collected else job.result)
