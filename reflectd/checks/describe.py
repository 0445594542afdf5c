"""Checks in words, for the command line and the menu."""

from pathlib import Path

from reflectd.checks import catalog, file_format, phrases, standings, switch_plan
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.checks.standings import Standing
from reflectd.checks.switching import Switched
from reflectd.hosts import setup
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import paths
from reflectd.text import display

_WHERE = {"project": "this project", "private": "this project, for you", "user": "all projects"}

NOT_INSTALLED = "no turn's end is checked until you run `reflectd install`"
HOW_TO_DECIDE = (
    "`reflectd check on --all` shows the undecided ones and asks; "
    "`reflectd check off ID` turns one down."
)


def row(check: Check) -> str:
    return display.line(f"{state(check)}  {check.id}  {check.says}")


def state(check: Check) -> str:
    mark = "broken" if check.problem else check.change
    return f"{decision(check)}, {mark}" if mark else decision(check)


def decision(check: Check) -> str:
    if check.is_undecided:
        return "undecided"
    return "on" if check.on else "off"


def details(context: Context, check: Check, *, with_file: bool = True) -> list[str]:
    lines = [f"{check.id} ({decision(check)}; {_WHERE[check.scope]})", *keys(check.latest)]
    if with_file:
        lines.append(f"  file       {shown(context.project, check.file)}")
    if check.approved and check.definition and check.change:
        lines.append("Until you switch it on again, it is enforced as it was:")
        lines += difference(check.approved, check.definition)
    if check.definition:  # any change stands above, and needs no warning
        lines += warnings(check._replace(approved=None))
    else:
        lines += warnings(check)
    return lines + flags(check, standings.for_check(context, check))


def keys(definition: Definition) -> list[str]:
    lines = []
    for key, value in definition.given().items():
        written = display.line(value) if key in ("says", "rule") else file_format.literal(value)
        lines.append(f"  {key:11}{written}")
    return lines


def effect(definition: Definition) -> str:
    """All of its keys in one phrase, and nothing else that an agent wrote."""
    phrase = f"{_verb(definition)} {_trigger(definition)}"
    if definition.has_needs:
        phrase += f" until {_paid(definition)}"
    if definition.since:
        phrase += f" after an edit to {phrases.listed(definition.since)}"
    elif definition.at:
        phrase += " after any edit"
    if definition.text:
        phrase += f" that add `{definition.text}`"
    if definition.branch:
        phrase += f" on {phrases.any_of(definition.branch)}"
    if definition.unless:
        phrase += f", except {phrases.listed(definition.unless)}"
    return phrase


def _paid(definition: Definition) -> str:
    parts = []
    if definition.needs:
        verb = "have" if len(definition.needs) > 1 else "has"
        parts.append(f"{phrases.steps(definition.needs)} {verb} run")
    if definition.needs_edit:
        parts.append(f"{phrases.any_of(definition.needs_edit)} is edited")
    return " and ".join(parts)


def _verb(definition: Definition) -> str:
    if definition.remind:
        return f"remind once {definition.remind}"
    if definition.at:
        return "hold" if definition.has_needs else "remind once at"
    return "stop"


def _trigger(definition: Definition) -> str:
    if definition.at:
        return "a turn's end"
    if not definition.is_on_files:
        return phrases.listed(definition.run or definition.tool)
    if not definition.edit:
        return "edits"
    committed = "committed " if definition.existing else ""
    return f"edits to {committed}{phrases.listed(definition.edit)}"


def difference(old: Definition, new: Definition) -> list[str]:
    """The old version's keys, where the new one differs."""
    added = [f"  {key:11}(none)" for key in new.given() if key not in old.given()]
    return [line for line in keys(old) if line not in keys(new)] + added


def warnings(check: Check) -> list[str]:
    name = display.line(check.id)
    if check.problem:
        line = f"The check {name} is broken: {check.problem}"
        if check.approved:
            line += ". What works in the version that is on is still enforced."
        return [display.line(line)]
    if check.change == "deleted":
        return [
            f"The file of the check {name} is gone, and it is still enforced. "
            f"`reflectd check remove {name}` agrees; `reflectd check on {name}` writes it again."
        ]
    if check.change:
        return [
            f"The check {name} has changed. The old one holds until `reflectd check on {name}`."
        ]
    return []


def flags(check: Check, standing: Standing) -> list[str]:
    name = display.line(check.id)
    rule = standing.rule
    keep = ""
    if check.on and not standing.is_accepted:
        keep = f" `reflectd check on {name}` keeps it."
    if standing.flag == "gone":
        return [
            f"The rule of the check {name} is gone.{keep} If the rule was only reworded, "
            "`reflectd check add` with its new id takes the check over."
        ]
    if rule and standing.flag == "changed":
        now = standings.sentence(rule)
        return [f"The rule of the check {name} has changed, and now reads: “{now}”{keep}"]
    if rule and standing.flag == "moved":
        return [
            f"The rule of the check {name} is now {rule.scope}; `reflectd check on {name}` follows."
        ]
    return []


def review(context: Context, check: Check) -> list[str]:
    """What switching it on will change."""
    planned = switch_plan.plan(context, check)
    project = context.project
    lines = []
    if planned.definition.says != check.says:
        lines.append("The check takes over its rule's new sentence.")
    if planned.scope != check.scope:
        lines.append(f"It follows its rule, and will hold in {_WHERE[planned.scope]}.")
    if planned.writes_file and planned.scope == "project":
        there = catalog.read(Check(planned.id, "project", planned.file))
        verb = "replaces" if there.text or there.problem else "writes"
        lines.append(f"This {verb} {shown(project, planned.file)}, for you to commit.")
        if there.definition not in (None, check.approved, planned.definition):
            lines += ["That file now has:", *difference(there.latest, planned.definition)]
    if planned.definition.at and not setup.installed(context.env):
        lines.append(f"⚠ {NOT_INSTALLED}")
    for _, path in planned.hooks:
        lines.append(f"It adds a hook to {shown(project, path)}.")
    return lines


def outcome(switched: Switched) -> list[str]:
    name = display.line(switched.check.id)
    everywhere = " in all projects" if switched.check.scope == "user" else ""
    said = {
        "on": f"{name} is on{everywhere}. To undo: reflectd check off {name}",
        "off": f"{name} is off{everywhere}. To undo: reflectd check on {name}",
        "removed": f"Removed {name}.",
        "discarded": f"Removed the draft of {name}.",
    }[switched.to]
    if switched.to in ("removed", "discarded"):  # so that a slip can be typed in again
        return [said, *keys(switched.check.latest)]
    return [said, *filter(None, (host.call_hook.after_adding for host in switched.hooked))]


def shown(project: Project, path: Path) -> str:
    if path.is_relative_to(project.root):
        return display.line(str(path.relative_to(project.root)))
    return display.line(paths.shown(path))
