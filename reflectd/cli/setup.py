"""`reflectd install`, `uninstall`, `doctor` and `import`."""

import os
import shutil
import sys

import click

from reflectd import hosts
from reflectd.actions.context import Context
from reflectd.cli import common
from reflectd.config import editing
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.setup import doctor as checks
from reflectd.setup import install as installing
from reflectd.setup import service
from reflectd.setup.importers import cc_reflection, progress, specweave
from reflectd.store import projects
from reflectd.system import daemon_client, paths
from reflectd.text import display

_MARKS = {"ok": ("✓", "green"), "warn": ("!", "yellow"), "fail": ("✗", "red")}
_FIRST_STEPS = """
To try first, in a new Claude Code session:
  Ctrl-G               the menu: edit or enhance your prompt, or expand a seed
  /reflectd:reflect    reflect now, without waiting for the dice
And in a project's folder:
  reflectd rule scan   find what you keep saying; it asks before it spends"""


@click.command()
@click.option("--service", "as_service", is_flag=True, help="Let systemd start the daemon.")
@common.yes_option
@common.json_option
def install(as_service: bool, yes: bool, as_json: bool) -> None:
    """Hook reflectd into Claude Code."""
    tell = common.note if as_json else common.say
    host, settings = hosts.DEFAULT, load_config()
    folder = host.setup.folder(os.environ)
    changes = host.setup.changes(folder)
    if as_service:
        service.refuse_if_unsupported()
    tell("\n".join(changes))
    if as_service:
        tell(f"It also writes and enables two systemd units in {service.folder()}")
    common.confirm("Go ahead?", yes, default=True)

    installing.install(host)
    daemon_client.stop()  # it may be running from another copy of the package
    if as_service and (said := service.install()):
        common.note(
            f"systemd did not take the units ({said}). Until it does, hooks start the daemon."
        )
    pid = daemon_client.start()
    if not yes and settings.rules.auto == "off":
        _offer_extraction(settings)
    tell(f"\nInstalled. The daemon is running (pid {pid}).")
    for program in ("tmux", "fzf"):
        if shutil.which(program) is None:
            tell(f"{program} is missing; install it with apt or brew.")
    if host.agents.program(os.environ, None) is None:
        tell(f"{host.title} is missing; {host.agents.HOW_TO_GET}")
    tell(_FIRST_STEPS)
    if as_json:
        common.emit(
            {"plugin": str(host.setup.location(folder)), "daemon": {"running": True, "pid": pid}}
        )


def _offer_extraction(settings: Config) -> None:
    cap = display.dollars(settings.budget.daily_usd)
    common.note(
        f"\nWhen a session ends, {settings.rules.model} can read it and propose rules from your"
    )
    common.note(f"corrections. That uses your Claude Code login, and stops at {cap} a day.")
    try:
        if click.confirm("Switch that on?", err=True):
            editing.change("rules.auto", "propose")
    except click.Abort:
        common.note("")


@click.command()
@common.yes_option
@common.json_option
def uninstall(yes: bool, as_json: bool) -> None:
    """Undo what install did. Seeds, rules, tasks and settings are kept."""
    host = hosts.DEFAULT
    common.note("\n".join(host.setup.removals(host.setup.folder(os.environ))))
    for job in installing.unfinished_jobs():
        common.note(f"This cancels job {job.id}, the {job.noun} of “{job.title}”.")
    common.confirm("Go ahead?", yes)
    installing.uninstall(host)
    common.report(
        as_json,
        {"data": str(paths.data())},
        f"Uninstalled. Your data stays in {paths.data()}",
        "Restart any open Claude Code session: it still has the old hooks and Ctrl-G.",
    )


@click.command()
@common.json_option
def doctor(as_json: bool) -> None:
    """Check each link, and name the remedy for any that is broken."""
    findings = checks.examine(projects.find())
    if as_json:
        common.emit([finding._asdict() for finding in findings])
    for level, check, detail in () if as_json else findings:
        mark, colour = _MARKS[level]
        click.echo(f"{click.style(mark, colour)} {check:<11} {display.line(detail)}")
    sys.exit(any(finding.level == "fail" for finding in findings))


@click.command("import")
@click.option("--all", "all_projects", is_flag=True, help="Bring other projects' seeds here too.")
@common.needless_yes_option
@common.json_option
def import_(all_projects: bool, as_json: bool) -> None:
    """Move in from cc-reflection, cc-dice and SpecWeave. None of their files is changed."""
    context = Context.here()
    with progress.moving() as move:
        cc_reflection.bring(context, move, all_projects=all_projects)
        specweave.bring(context, move)
    left = [{"what": what, "why": why} for what, why in move.left]
    common.report(
        as_json,
        {"brought": move.brought, "left": left, "already": move.already},
        *(f"Brought {what}" for what in move.brought),
        *(f"Left {what}: {why}" for what, why in move.left),
        f"{len(move.brought)} brought now, {move.already} before, {len(left)} left."
        if move.brought or move.already or left
        else "Found nothing to bring from cc-reflection, cc-dice or SpecWeave.",
    )
