"""Checks in words, for the command line and the menu."""

from pathlib import Path

from reflectd.checks import catalog, file_format, standings, switch_plan
from reflectd.checks.backtest import Backtest
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.checks.standings import Standing
from reflectd.checks.switching import Switched
from reflectd.hosts import transcripts
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.text import display
from reflectd.text.display import count

_WHERE = {"project": "this project", "private": "this project, for you", "user": "all projects"}


def row(check: Check) -> str:
    return display.line(f"{state(check)}  {check.id}  {check.says}")


def state(check: Check) -> str:
    marks = ("broken" if check.problem else check.change,)
    return ", ".join(filter(None, ("on" if check.on else "off", *marks)))


def details(context: Context, check: Check, *, with_file: bool = True) -> list[str]:
    heading = f"{check.id} ({'on' if check.on else 'off'}; {_WHERE[check.scope]})"
    lines = [heading, *keys(check.latest)]
    lines += [f"  file    {shown(context.project, check.file)}"] if with_file else []
    if check.approved and check.definition and check.change:
        lines += ["Until you switch it on again, it is enforced as it was:"]
        lines += difference(check.approved, check.definition)
    warned = warnings(check._replace(approved=None) if check.definition else check)
    return [*lines, *warned, *flags(check, standings.for_check(context, check))]


def keys(definition: Definition) -> list[str]:
    given = definition.given().items()
    return [
        f"  {k:8}{display.line(v) if k in ('says', 'rule') else file_format.literal(v)}"
        for k, v in given
    ]


def effect(definition: Definition) -> str:
    """All of its keys in one phrase, and nothing else that an agent wrote."""
    if definition.run:
        phrase = f"stop {_quoted(definition.run)}"
    elif definition.edit:
        phrase = f"stop edits to {_quoted(definition.edit)}"
    else:
        phrase = "stop edits"
    if definition.needs:
        phrase += f" without {_quoted(definition.needs, ' and ')}"
    if definition.since:
        phrase += f" after an edit to {_quoted(definition.since)}"
    if definition.text:
        phrase += f" that add `{definition.text}`"
    if definition.unless:
        phrase += f", except {_quoted(definition.unless)}"
    return phrase


def _quoted(patterns: tuple[str, ...], between: str = ", ") -> str:
    return between.join(f"`{pattern}`" for pattern in patterns)


def difference(old: Definition, new: Definition) -> list[str]:
    """The old version's keys, where the new one differs."""
    added = [f"  {key:8}(none)" for key in new.given() if key not in old.given()]
    return [line for line in keys(old) if line not in keys(new)] + added


def warnings(check: Check) -> list[str]:
    name = display.line(check.id)
    if check.problem:
        holds = " What works in its approved copy is still enforced." if check.approved else ""
        return [display.line(f"The check {name} is broken: {check.problem}{holds and '.'}{holds}")]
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
    name, rule = display.line(check.id), standing.rule
    keep = "" if standing.is_accepted or not check.on else f" `reflectd check on {name}` keeps it."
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


def backtest(check: Check, result: Backtest, width: int = 80) -> list[str]:
    definition = check.latest
    command = f"`{display.line(definition.run[0], 30)}`" if len(definition.run) == 1 else "matching"
    noun = f"{command} call" if definition.run else "edit"
    where = " to its files" if definition.edit or (definition.unless and not definition.run) else ""
    covered = count(result.covered, noun) + ("" if definition.run else where)
    searched = f"{count(result.calls, 'call')} in {count(result.sessions, 'past session')}"
    skipped = [f"{count(result.unjudged, 'call')} took too long to judge."] * bool(result.unjudged)
    skipped += transcripts.name_unreadable(result.unreadable)
    if not result.calls:
        return ["No hits, for there are no past calls here to try it on. It is untested.", *skipped]
    if not result.stopped:
        meaning = (
            f"The agent kept the rule in {'all ' * (result.covered > 1)}{covered}."
            if result.covered
            else "Nothing matched: the case has not come up, or the pattern has a mistake."
        )
        return [f"No hits among {searched}, and so no false ones.", meaning, *skipped]
    share = f" of {covered}" if definition.needs or definition.text else ""
    stopped = f"{result.stopped:,}{share}" if share else count(result.stopped, "call")
    sessions = f"{result.sessions_stopped:,} of {count(result.sessions, 'session')}"
    lines = [
        f"It would have stopped {stopped}, in {sessions}.",
        f"{count(result.calls, 'call')} judged. The latest hits:",
    ]
    for example in result.hits:
        day = f"{example.at.astimezone():%Y-%m-%d %H:%M}" if example.at else "undated".ljust(16)
        lines.append(display.clip(f"  {day}  {example.summary}", width))
        if example.hit.owed:
            lines.append(display.clip(f"{'':20}without {', '.join(example.hit.owed)}", width))
    return [*lines, *skipped]


def review(context: Context, check: Check) -> list[str]:
    """What switching it on will change."""
    planned, project = switch_plan.plan(context, check), context.project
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
    return [*lines, *(f"It adds a hook to {shown(project, path)}." for _, path in planned.hooks)]


def outcome(switched: Switched) -> list[str]:
    name = display.line(switched.check.id)
    everywhere = " in all projects" if switched.check.scope == "user" else ""
    said = {
        "on": f"{name} is on{everywhere}. To undo: reflectd check off {name}",
        "off": f"{name} is off{everywhere}. To undo: reflectd check on {name}",
        "removed": f"Removed {name}.",
        "discarded": f"Discarded the draft of {name}.",
    }[switched.to]
    if switched.to in ("removed", "discarded"):  # so that a slip can be typed in again
        return [said, *keys(switched.check.latest)]
    return [said, *filter(None, (host.call_hook.after_adding for host in switched.hooked))]


def shown(project: Project, path: Path) -> str:
    for top, opening in ((project.root, ""), (Path.home(), "~/")):
        if path.is_relative_to(top):
            return display.line(f"{opening}{path.relative_to(top)}")
    return display.line(str(path))
