"""`reflectd doctor` and `import`."""

import sys

import click

from reflectd.cli import common, import_file
from reflectd.sessions.context import Context
from reflectd.setup import doctor as checks
from reflectd.setup.importers import cc_reflection, memories, specweave
from reflectd.setup.importers.importer import Importer, importing
from reflectd.text import display

_MARKS = {"ok": ("✓", "green"), "warn": ("!", "yellow"), "fail": ("✗", "red")}


@click.command()
@common.json_option
def doctor(as_json: bool) -> None:
    """Check each link, and name the remedy for any that is broken."""
    findings = checks.examine()
    if as_json:
        common.emit([finding._asdict() for finding in findings])
    else:
        _show(findings)
    sys.exit(any(finding.level == "fail" for finding in findings))


def _show(findings: list[checks.Finding]) -> None:
    has_several = len({finding.host for finding in findings if finding.host}) > 1
    for level, check, detail, host in findings:
        mark, colour = _MARKS[level]
        name = f"{host or '':<7}{check:<11}" if has_several else f"{check:<11}"
        click.echo(f"{click.style(mark, colour)} {name} {display.line(detail)}")
    for lines in checks.entries_to_add():
        click.echo(lines)


@click.command("import")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--all", "all_projects", is_flag=True, help="Bring other projects' seeds here too.")
@click.option("--yes", "-y", is_flag=True, help="Take all of FILE without asking.")
@common.json_option
def import_(file: str | None, all_projects: bool, yes: bool, as_json: bool) -> None:
    """Move in from cc-reflection, cc-dice, SpecWeave and auto memory. Their files stay.

    With FILE, take in what `reflectd export --json` wrote. It lists the new rules and asks.
    With no terminal and no --yes, they arrive as proposals, and learnings and an open task are
    left. Checks always arrive off.
    """
    if file is not None:
        import_file.run(file, others_seeds=all_projects, yes=yes, as_json=as_json)
        return
    context = Context.here()
    with importing() as importer:
        cc_reflection.bring(context, importer, all_projects=all_projects)
        specweave.bring(context, importer)
        memories.bring(context, importer)
    left = [{"what": what, "why": why} for what, why in importer.left]
    common.report(
        as_json,
        {"brought": importer.brought, "left": left, "already": importer.already},
        *(f"Brought {what}" for what in importer.brought),
        *(f"Left {what}: {why}" for what, why in importer.left),
        _summary(importer),
    )


def _summary(importer: Importer) -> str:
    if not (importer.brought or importer.already or importer.left):
        return "Found nothing to bring from cc-reflection, cc-dice, SpecWeave or auto memory."
    brought = len(importer.brought)
    return f"{brought} brought now, {importer.already} before, {len(importer.left)} left."
