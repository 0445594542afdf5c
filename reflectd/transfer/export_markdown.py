"""An export for reading. Users' text is quoted, so that its own headings and fences stay inside."""

from collections.abc import Iterator, Mapping
from typing import Any

from reflectd.checks import definition, file_format
from reflectd.tasks.record import Task
from reflectd.text import display
from reflectd.text.escaping import inline, quoted
from reflectd.transfer.export_record import Export, ExportedRule, ExportedSeed, Part


def render(export: Export) -> str:
    parts = [(part.name, part) for part in export.projects]
    parts += [] if export.user.is_empty else [("In every project", export.user)]
    blocks = [block for name, part in parts for block in (f"# {inline(name)}", *_part(part))]
    day = export.exported.astimezone().date()
    return "\n\n".join(filter(None, [*blocks, f"_Exported by reflectd {export.reflectd}, {day}._"]))


def _part(part: Part) -> Iterator[str]:
    sections = {
        "Rules": ["\n".join(map(_rule, part.rules))] if part.rules else [],
        "Checks": [_check(check) for check in part.checks],
        "Seeds": [block for seed in part.seeds if not seed.archived for block in _seed(seed)],
        "Archived seeds": [block for seed in part.seeds if seed.archived for block in _seed(seed)],
        "Tasks": [block for task in part.tasks for block in _task(task)],
    }
    for heading, blocks in sections.items():
        yield from (f"## {heading}", *blocks) if blocks else ()
    if part.is_empty:
        yield "No seeds, rules, checks or tasks yet."


def _rule(rule: ExportedRule) -> str:
    paths = f"for {', '.join(rule.paths)}" if rule.paths else ""
    again = f"recurred {display.count(len(rule.recurrences), 'time')}" if rule.recurrences else ""
    facts = _facts(rule.id, rule.scope, rule.category, rule.date, paths, again)
    said = f"\n  - You said: “{inline(rule.said)}”" if rule.said else ""
    return f"- {inline(rule.text)} ({facts}){said}"


def _check(check: Mapping[str, Any]) -> str:
    state = "on" if check["on"] else "off"
    opening = f"- **{inline(check['id'])}** ({state}, {check['scope']}): {inline(check['says'])}"
    keys = [
        f"      {key} = {file_format.literal(check[key])}"
        for key in definition.EXAMPLES
        if key in check and key not in ("says", "rule")
    ]
    return "\n".join([opening, "", *keys])


def _seed(seed: ExportedSeed) -> Iterator[str]:
    yield f"### {inline(seed.title)}"
    yield _facts(seed.id, seed.kind, seed.lens or "", str(seed.created.astimezone().date()))
    yield quoted(seed.rationale)
    places = (a.path + (f":{a.start}-{a.end or a.start}" if a.start else "") for a in seed.anchors)
    notes = {
        "You said": seed.said,
        "Proposed artifact": seed.artifact,
        "Code": ", ".join(places),
        "Outcome": seed.outcome,
    }
    yield "\n".join(f"- {label}: {inline(text)}" for label, text in notes.items() if text)
    for expansion in seed.expansions:
        yield f"Expanded on {expansion.at.astimezone().date()}:"
        yield quoted(expansion.result)
    for turn in seed.turns:
        yield from ("You:", quoted(turn.user))
        if turn.agent:
            yield from ("The agent:", quoted(turn.agent))


def _task(task: Task) -> Iterator[str]:
    plan = f"planned {task.estimate_minutes:g} min" if task.estimate_minutes else ""
    took = f"took {task.net_minutes:.0f} min" if task.time_log else ""
    yield f"### {inline(task.title)}"
    yield _facts(task.id, task.state, str(task.started.astimezone().date()), plan, took)
    yield quoted(task.requirements)
    yield "\n".join(
        f"- Defect {d.number} (type {d.type}, from {d.injected}, {d.state}): "
        + inline(d.description)
        for d in task.defects
    )
    yield from ("Review:", quoted(task.review)) if task.review else ()


def _facts(*facts: str) -> str:
    return inline(" · ".join(filter(None, facts)))
