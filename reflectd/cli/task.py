"""`reflectd task`: the commands that keep a task's logs."""

import math

import click

from reflectd.cli import common, postmortem, task_views
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage, track, vocabulary


@click.group(commands=[postmortem.candidates, postmortem.postmortem, postmortem.improve])
def task() -> None:
    """Measure a task's time and defects, in PSP0 logs."""


def _minutes(_: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value > 0):
        raise click.BadParameter("give a number of minutes above 0", param=option)
    return value


@task.command()
@click.argument("title")
@click.option(
    "--estimate", type=float, metavar="MINUTES", callback=_minutes, help="Of working time."
)
@click.option("--language", default="", help="By default, that of the files edited.")
@click.option("--requirements", metavar="TEXT", help="By default, standard input.")
@common.json_option
def start(
    title: str, estimate: float | None, language: str, requirements: str | None, as_json: bool
) -> None:
    """Start a task, in planning."""
    context = Context.here()
    if requirements is None:
        requirements = common.standard_input("the requirements")
    started = track.start(context, title, estimate, language, requirements)
    common.report(
        as_json, task_views.fields(context, started), f"Started task {started.id}, in planning."
    )


@task.command()
@click.argument("name")
@click.option("--comment", default="", help="For the time log.")
@common.json_option
def phase(name: str, comment: str, as_json: bool) -> None:
    """Enter a phase: planning, design, code, compile, test or postmortem.

    It holds until the session's edits, builds or tests show another.
    """
    context = Context.here()
    changed = track.enter(context, vocabulary.phase(name), comment)
    common.report(as_json, task_views.fields(context, changed), f"Now in {changed.phase}.")


@task.command()
@click.argument("text")
@click.option(
    "--type",
    "kind",
    required=True,
    help=", ".join(map(vocabulary.type_label, vocabulary.TYPES)) + ".",
)
@click.option("--injected", required=True, metavar="PHASE", help="Where it went in.")
@click.option("--caused-by", type=int, metavar="NUMBER", help="The defect whose fix caused it.")
@click.option("--candidate", type=int, metavar="NUMBER", help="The candidate that it confirms.")
@common.json_option
def defect(
    text: str, kind: str, injected: str, caused_by: int | None, candidate: int | None, as_json: bool
) -> None:
    """Record a defect. Its fix time runs from now."""
    type_number = vocabulary.defect_type(kind)
    went_in = vocabulary.phase(injected)
    found = track.record_defect(Context.here(), text, type_number, went_in, caused_by, candidate)
    common.report(
        as_json, task_views.defect_fields(found), f"Recorded defect {found.number} ({found.state})."
    )


@task.command()
@click.argument("number", type=int)
@click.option(
    "--minutes", type=float, callback=_minutes, help="An estimate, for a defect recorded late."
)
@click.option("--phase", metavar="PHASE", help="Where it was removed, for a defect recorded late.")
@common.json_option
def fix(number: int, minutes: float | None, phase: str | None, as_json: bool) -> None:
    """Book a defect as fixed, in the current phase."""
    fixed = track.fix(Context.here(), number, minutes, vocabulary.phase(phase) if phase else None)
    common.report(
        as_json, task_views.defect_fields(fixed), f"Defect {number} was removed in {fixed.removed}."
    )


@task.command()
@click.argument("number", type=int)
@common.json_option
def accept(number: int, as_json: bool) -> None:
    """Accept that a defect stays unfixed."""
    accepted = track.accept(Context.here(), number)
    common.report(
        as_json, task_views.defect_fields(accepted), f"Defect {number} is accepted as it is."
    )


@task.command()
@common.yes_option
@common.json_option
def drop(yes: bool, as_json: bool) -> None:
    """End the open task with no postmortem. It counts in no sum."""
    context = Context.here()
    if (current := storage.open_task(context.project)) is None:
        raise storage.none_open()
    common.confirm(f"Drop “{current.title}”?", yes)
    common.report(as_json, task_views.fields(context, track.drop(context)), "Dropped.")


@task.command()
@click.argument("task_id", metavar="[ID]", required=False)
@common.json_option
def show(task_id: str | None, as_json: bool) -> None:
    """Draw a task's time and defects per phase. By default, the latest task's."""
    context = Context.here()
    found = storage.get(context.project, task_id) if task_id else storage.latest(context.project)
    if found is None:
        raise ReflectdError(f"there is no task yet; start one with {track.skill(context, 'plan')}")
    if as_json:
        common.emit(task_views.fields(context, track.current(context, found)))
    else:
        task_views.draw(track.current(context, found))


@task.command("list")
@common.json_option
def list_(as_json: bool) -> None:
    """List the tasks, with estimate error and defects."""
    context = Context.here()
    problems: list[str] = []
    tasks = [track.current(context, one) for one in storage.listed(context.project, problems)]
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return common.emit([task_views.fields_among(one, tasks) for one in tasks])
    if not tasks:
        return common.say(f"No tasks yet. {track.skill(context, 'plan')} starts one.")
    task_views.table(tasks)
    return common.say("In minutes. Plans are estimated, and actual times measured unless marked ~.")
