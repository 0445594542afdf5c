"""An export for reading. Users' text is quoted, so that its own headings and fences stay inside."""

from collections.abc import Iterator

from reflectd.actions.export import Export, ExportedRule, ExportedSeed, Part
from reflectd.checks import transfer
from reflectd.tasks.record import Task
from reflectd.text import display


def render(export: Export) -> str:
    parts = [(part.name, part) for part in export.projects]
    parts += [] if export.user.is_empty else [("In every project", export.user)]
    blocks = [block for name, part in parts for block in (f"# {_inline(name)}", *_part(part))]
    day = export.exported.astimezone().date()
    return "\n\n".join(filter(None, [*blocks, f"_Exported by reflectd {export.reflectd}, {day}._"]))


def _part(part: Part) -> Iterator[str]:
    sections = {
        "Rules": ["\n".join(map(_rule, part.rules))] if part.rules else [],
        "Checks": [transfer.as_markdown(check) for check in part.checks],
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
    said = f"\n  - You said: “{_inline(rule.said)}”" if rule.said else ""
    return f"- {display.line(rule.text)} ({facts}){said}"


def _seed(seed: ExportedSeed) -> Iterator[str]:
    yield f"### {_inline(seed.title)}"
    yield _facts(seed.id, seed.kind, seed.lens or "", str(seed.created.astimezone().date()))
    yield _quoted(seed.rationale)
    places = (a.path + (f":{a.start}-{a.end or a.start}" if a.start else "") for a in seed.anchors)
    notes = {
        "You said": seed.said,
        "Proposed artifact": seed.artifact,
        "Code": ", ".join(places),
        "Outcome": seed.outcome,
    }
    yield "\n".join(f"- {label}: {_inline(text)}" for label, text in notes.items() if text)
    for expansion in seed.expansions:
        yield f"Expanded on {expansion.at.astimezone().date()}:"
        yield _quoted(expansion.result)


def _task(task: Task) -> Iterator[str]:
    state = "dropped" if task.dropped else "finished" if task.finished else "open"
    plan = f"planned {task.estimate_minutes:g} min" if task.estimate_minutes else ""
    took = f"took {task.net_minutes:.0f} min" if task.time_log else ""
    yield f"### {_inline(task.title)}"
    yield _facts(task.id, state, str(task.started.astimezone().date()), plan, took)
    yield _quoted(task.requirements)
    yield "\n".join(
        f"- Defect {d.number} (type {d.type}, from {d.injected}, {d.state}): "
        + _inline(d.description)
        for d in task.defects
    )
    yield from ("Review:", _quoted(task.review)) if task.review else ()


def _facts(*facts: str) -> str:
    return _inline(" · ".join(filter(None, facts))).replace("*", "\\*")


def _inline(text: str) -> str:
    """Outside code, a viewer would take <T> for a tag and hide it."""
    parts = display.line(text, len(text) + 1).split("`")
    parts[::2] = [part.replace("<", "\\<") for part in parts[::2]]
    return "`".join(parts)


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
