"""Taking in what `export --json` wrote: all that can be taken, or nothing, and nothing twice."""

import json
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reflectd import hosts
from reflectd.actions.context import Context
from reflectd.actions.export import Export, ExportedRule, ExportedSeed, Part, first_commits
from reflectd.checks import transfer
from reflectd.rules import changes, gate, sameness
from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Snapshot
from reflectd.store import formats, records
from reflectd.store.projects import Project
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage as tasks
from reflectd.tasks.record import Task
from reflectd.text import display
from reflectd.text.redact import redact


@dataclass
class Arrived:
    brought: list[tuple[str, str]] = field(default_factory=list)
    """Each with its noun."""
    already: int = 0
    left: list[tuple[str, str]] = field(default_factory=list)
    """Each with the reason."""
    rule_files: Counter[str] = field(default_factory=Counter)
    rule_ids: dict[str, str] = field(default_factory=dict)
    """What each exported rule is called here."""
    stranger: str = ""
    """The exported project's name, if neither that nor its history is this one's."""

    def count(self, is_new: bool, noun: str, name: str) -> None:
        self.brought += [(noun, display.line(name))] if is_new else []
        self.already += not is_new


def parse(content: bytes, name: str) -> Export:
    if len(content) > limits.EXPORT_BYTES:
        raise ReflectdError(f"{name} is over the limit of {limits.EXPORT_BYTES:,} bytes")
    try:
        return Export.model_validate(formats.upgraded("Export", json.loads(content), name))
    except ValidationError as error:
        problem = records.first_problem(error)
    except ValueError as error:
        problem = "it is Markdown" if content.startswith(b"# ") else str(error)
    except RecursionError:
        problem = "it is nested too deeply"
    raise ReflectdError(f"{name} is not what `reflectd export --json` writes ({problem})")


def bring(context: Context, export: Export, *, others_seeds: bool = False) -> Arrived:
    """Into this project only. From `--all`, that is the part with its history, or its name."""
    project, arrived = context.project, Arrived()
    ours = _matching(project, export.projects)
    if not (ours or export.all_projects) and len(export.projects) == 1:
        ours, arrived.stranger = export.projects, display.line(export.projects[0].name, 60)
    parts = [*ours, export.user]
    seeds = [seed for part in (export.projects if others_seeds else ours) for seed in part.seeds]
    for part in export.projects:
        if all(part is not one for one in ours):
            arrived.left.append((f"project {display.line(part.name)}", "run this in its folder"))
    with files.all_or_nothing():
        if rules := [rule for part in parts for rule in part.rules]:
            with changes.editing(project, context.config) as editor:
                for rule in rules:
                    _rule(editor, rule, arrived)
        for check in (check for part in parts for check in part.checks):
            rule_id = arrived.rule_ids.get(str(check.get("rule")), check.get("rule"))
            is_new = transfer.imported(project, [check | {"rule": rule_id}]) > 0
            arrived.count(is_new, "check", str(check.get("id")))
        for seed in seeds:
            _seed(project, seed, arrived)
        with tasks.locked(project):
            for task in (task for part in ours for task in part.tasks):
                _task(project, task, arrived)
    cards.read(project)  # so that the next session's start finds the index ready
    return arrived


def _matching(project: Project, parts: list[Part]) -> list[Part]:
    commits = set(first_commits(project))
    related = [part for part in parts if commits.intersection(part.first_commits)]
    named = [part for part in related or parts if part.name == project.root.name]
    return named or related


def _rule(editor: changes.Editor, rule: ExportedRule, arrived: Arrived) -> None:
    what, spelling = f"rule {display.line(redact(rule.text), 50)}", sameness.identity(rule.text)
    here, is_new, day = editor.find(spelling) or editor.find(rule.id), False, date.today()
    if here is None and editor.was_removed(spelling):
        return arrived.left.append((what, "you removed it here"))
    with suppress(ValueError):  # a date typed by hand
        day = date.fromisoformat(rule.date)
    if here is None:
        given: dict[str, Any] = {"scope": rule.scope, "paths": rule.paths, "said": rule.said}
        try:
            here, is_new = editor.add(rule.text, rule.category, day, force=True, **given)
        except gate.Refused as error:
            return arrived.left.append((what, str(error)))
    history = editor.history(here)
    history.said = history.said or redact(rule.said)
    repeats = (
        one.model_copy(update={"evidence": redact(one.evidence)}) for one in rule.recurrences
    )
    history.recurrences += [one for one in repeats if one not in history.recurrences]
    arrived.rule_ids[rule.id] = here.id
    arrived.rule_files.update([editor.shown(here.file)] if is_new else [])
    return arrived.count(is_new, "rule", here.text)


def _seed(project: Project, exported: ExportedSeed, arrived: Arrived) -> None:
    fields = _redacted(exported.model_dump())
    turns, seed = Snapshot(turns=fields.pop("turns")), Seed.model_validate(fields)
    seed.rule = arrived.rule_ids.get(seed.rule, seed.rule)
    if not _is_ours(seed.origin.session, seed.origin.transcript):
        seed.origin.transcript, seed.origin.offset = "", 0
    if seed.id and inbox.path_of(project, seed.id).exists():
        # Its text may have been edited here since. What an agent was paid for is worth adding.
        if seed.expansions:
            with inbox.editing(project, seed.id) as stored:
                for expansion in seed.expansions:
                    inbox.attach(stored, expansion)
        return arrived.count(False, "seed", seed.title)
    return arrived.count(inbox.plant(project, seed, turns)[1], "seed", seed.title)


def _task(project: Project, exported: Task, arrived: Arrived) -> None:
    task = Task.model_validate(_redacted(exported.model_dump()))
    if (project.data / "tasks" / f"{task.id}.json").exists():
        return arrived.count(False, "task", task.title)
    if not (task.finished or task.dropped):
        if tasks.open_task(project):
            return arrived.left.append((f"task {display.line(task.title)}", "another is open here"))
        task.worktree = project.worktree
    task.transcripts = {s: path for s, path in task.transcripts.items() if _is_ours(s, path)}
    task.report = task.report_digest = ""
    tasks.save(project, task)
    return arrived.count(True, "task", task.title)


def _is_ours(session: str, transcript: str) -> bool:
    """A path from a file is not followed, unless a client here keeps that session there."""
    kept = (host.transcripts.of_session(session) for host in hosts.ALL)
    return os.path.isfile(transcript) and Path(transcript) in kept


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each) for each in value]
    return redact(value) if isinstance(value, str) and value else value
