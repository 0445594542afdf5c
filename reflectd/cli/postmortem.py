"""`reflectd task candidates`, `postmortem` and `improve`."""

from pathlib import Path

import click

from reflectd.cli import common, task_views
from reflectd.sessions.context import Context
from reflectd.system import files
from reflectd.tasks import postmortem as looking_back
from reflectd.tasks import report

_transcript_option = click.option(
    "--transcript",
    type=click.Path(path_type=Path),
    help="With no open task, the session to rebuild.",
)


@click.command()
@_transcript_option
@common.json_option
def candidates(transcript: Path | None, as_json: bool) -> None:
    """Begin the postmortem: list the possible defects that the transcripts show."""
    context = Context.here()
    task = looking_back.begin(context, transcript)
    if as_json:
        shown = {"kind", "found", "description", "fix_seconds"}
        listed = [
            each.model_dump(mode="json", include=shown) | {"defect": each.in_log}
            for each in task.candidates
        ]
        return common.emit([{"number": n, **each} for n, each in enumerate(listed, 1)])
    task_views.draw(task)
    table = report.candidates(task) or "The transcripts show no candidate defects."
    return common.say(f"\n{table}")


@click.command()
@click.option("--review", metavar="FILE|-", help="The review, in Markdown.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Where the report goes."
)
@_transcript_option
@common.json_option
def postmortem(
    review: str | None, output: Path | None, transcript: Path | None, as_json: bool
) -> None:
    """Finish the task and write its report.

    With no open task, the logs are rebuilt from the session's transcript.
    """
    context = Context.here()
    text = ""
    if review == "-":
        text = common.standard_input("the review")
    elif review:
        Path(review).stat()  # to `files.read`, a missing file is an empty one
        text = files.read(Path(review))
    task = looking_back.write(context, transcript, text, output)
    common.report(as_json, task_views.fields(context, task), f"The report is in {task.report}")


@click.command()
@click.argument("text")
@click.option(
    "--as",
    "form",
    type=click.Choice(["seed", "rule"]),
    default="seed",
    show_default=True,
    help="What it becomes.",
)
@common.json_option
def improve(text: str, form: str, as_json: bool) -> None:
    """Save an improvement from the postmortem. A seed's rationale comes on standard input."""
    detail = common.standard_input("the rationale") if form == "seed" else ""
    made = looking_back.improve(Context.here(), text, as_rule=form == "rule", detail=detail)
    common.report(as_json, {form: made}, f"Saved as {form} {made}.")
