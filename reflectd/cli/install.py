"""`reflectd install` and `uninstall`."""

import os
import shutil
from collections.abc import Callable

import click

from reflectd import hosts
from reflectd.checks import switching
from reflectd.cli import common
from reflectd.config import editing
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.hosts import Host, installer
from reflectd.hosts.receipt import Install
from reflectd.report import diagnose_install
from reflectd.setup import install as installing
from reflectd.setup import service
from reflectd.setup import uninstall as uninstalling
from reflectd.store import upgrade
from reflectd.system import daemon_client, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display

Tell = Callable[[str], None]

_host_option = click.option(
    "--host",
    "named",
    type=click.Choice([host.name for host in hosts.ALL], case_sensitive=False),
    multiple=True,
    callback=lambda _, __, names: [host for host in hosts.ALL if host.name in names],
    help="Only this client. It can repeat.",
)


@click.command()
@_host_option
@click.option("--service", "as_service", is_flag=True, help="Let systemd start the daemon.")
@common.yes_option
@common.json_option
def install(named: list[Host], as_service: bool, yes: bool, as_json: bool) -> None:
    """Hook reflectd into Claude Code or Codex CLI."""
    tell = common.note if as_json else common.say
    settings = load_config()
    wanted, offered = installing.choose(named)
    tell("\n".join(_preview(wanted, as_service)))
    common.confirm("Go ahead?", yes, default=True)
    if not yes:
        wanted += [each for each in offered if _takes_offer(each, tell)]

    installing.install(wanted, as_service=as_service)
    for host, _ in wanted:
        for line in switching.restore_hooks(host):
            tell(line)
    for problem in upgrade.ensure_all():
        tell(problem)
    pid = _restart_daemon(as_service)
    if not yes and settings.rules.auto == "off":
        _offer_extraction(settings)
    tell(f"\nInstalled. The daemon is running (pid {pid})." if pid else "\nInstalled.")
    tell("\n".join([*_remarks(wanted, offered), "", *_first_steps([h for h, _ in wanted])]))
    to_add = installing.left_to_add(wanted)
    for lines in installing.describe(to_add):
        tell(lines)
    if as_json:
        places = {host.name: str(host.setup.location(folder)) for host, folder in wanted}
        daemon = {"running": pid is not None, "pid": pid}
        plugin = places[wanted[0].host.name]
        common.emit({"plugin": plugin, "hosts": places, "daemon": daemon, "to_add": to_add})


def _preview(wanted: list[Install], as_service: bool) -> list[str]:
    lines = [line for host, folder in wanted for line in installer.preview(host, folder)]
    if installing.is_any_check_on():
        lines.append("Where a check is on, the hook that enforces it is put in place too.")
    if as_service:
        service.refuse_if_unsupported()
        folder = paths.shown(service.folder())
        lines.append(f"It also writes and enables two systemd units in {folder}")
    return lines


def _agrees(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        common.note("")
        return False


def _takes_offer(offer: Install, tell: Tell) -> bool:
    tell(f"\n{offer.host.title} is on this machine too, and can share your rules and checks.")
    try:
        tell("\n".join(installer.preview(offer.host, offer.folder)))
    except ReflectdError as error:
        tell(f"It is left out for now: {error}")
        return False
    return _agrees(f"Hook reflectd into {offer.host.title} as well?")


def _restart_daemon(as_service: bool) -> int | None:
    """The install stands even if this fails, for each hook tries again."""
    try:
        daemon_client.stop()  # it may be running from another copy of the package
        if as_service and (said := service.start()):
            common.note(f"systemd did not take the units ({said}), so hooks start the daemon.")
        return daemon_client.start()
    except ReflectdError as error:
        common.note(f"The daemon is not running yet: {error}")
        return None


def _offer_extraction(settings: Config) -> None:
    cap = display.dollars(settings.budget.daily_usd)
    common.note("\nWhen a session ends, a small model can read it for corrections that the agent")
    common.note(f"did not propose as rules. That uses your own login, and stops at {cap} a day.")
    common.note("To change it later: reflectd config set rules.auto propose (or off)")
    if _agrees("Switch that on?"):
        editing.change("rules.auto", "propose")


def _remarks(wanted: list[Install], offered: list[Install]) -> list[str]:
    missing = (program for program in ("tmux", "fzf") if shutil.which(program) is None)
    lines = [f"{program} is missing; install it with apt or brew." for program in missing]
    for host, _ in wanted:
        lines += _remarks_on(host)
    for host in (each.host for each in offered if each not in wanted):
        lines.append(f"To use it in {host.title} too, run `reflectd install --host {host.name}`")
    return lines


def _remarks_on(host: Host) -> list[str]:
    lines = []
    if host.setup.program(os.environ, None) is None:
        lines.append(f"{host.title} is missing; {host.setup.how_to_get}")
    if problem := diagnose_install.extraction_problem(host):
        lines.append(f"Background extraction cannot log in yet: {problem}")
    if host.agents is None:
        lines.append(f"{host.title} cannot run reflectd's agents, so no job starts from it.")
    if host.editor is None:
        lines.append(f"{host.title} has no Ctrl-G menu; use the `reflectd` commands.")
    return lines + host.setup.after_install.splitlines()


def _first_steps(used: list[Host]) -> list[str]:
    first, *others = used
    skill = first.setup.invocation
    steps = {f"{skill('seed')} TEXT": "plant a thought for later"}
    if first.editor:
        steps["Ctrl-G"] = "the menu: expand a seed, edit or enhance your prompt"
    if first.events.render_sight:
        steps[f"{skill('enhance')} TEXT"] = "have an agent enhance a prompt while you work"
    steps["Correct the agent"] = f"it proposes a rule, and {skill('keep')} keeps it"
    steps[skill("enforce")] = "draft checks for the instructions you already have"
    return [
        f"To try first, in a new {first.title} session:",
        *(f"  {step:<24}{effect}" for step, effect in steps.items()),
        *(f"In {h.title}, type {h.setup.invocation('enforce')} and so on." for h in others),
        "And in a project's folder:",
        "  reflectd rule scan      find what you keep saying; it asks before it spends",
    ]


@click.command()
@_host_option
@common.yes_option
@common.json_option
def uninstall(named: list[Host], yes: bool, as_json: bool) -> None:
    """Undo what install did. Your seeds, rules, checks, tasks and settings stay."""
    removal = uninstalling.plan(named)
    for host, folder in removal.going:
        common.note("\n".join(installer.preview_uninstall(host, folder)))
    if installing.is_any_check_on():
        common.note("Your checks will no longer be enforced there; their hooks go too.")
    for job in removal.jobs:
        common.note(f"This cancels job {job.id}, the {job.noun} of “{job.title}”.")
    common.confirm("Go ahead?", yes)
    uninstalling.uninstall(removal)
    titles = " or ".join(host.title for host, _ in removal.going)
    common.report(
        as_json,
        {"data": str(paths.data()), "remaining": [str(folder) for _, folder in removal.staying]},
        f"Uninstalled. Your data stays in {paths.shown(paths.data())}",
        *(f"It stays in {host.title} at {paths.shown(folder)}" for host, folder in removal.staying),
        "The daemon goes on, for your other install." if removal.hosts_left else "",
        f"Restart any open {titles} session: it still has the old hooks and Ctrl-G.",
    )
