"""Taking in what `export --json` wrote: all that can be taken, or nothing, and nothing twice."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from reflectd import hosts
from reflectd.actions import import_rules
from reflectd.actions.context import Context
from reflectd.actions.export import first_commits
from reflectd.actions.export_record import Export, ExportedRule, ExportedSeed, Part
from reflectd.actions.import_arrived import Arrived
from reflectd.checks import transfer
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


class Chosen(NamedTuple):
    """What an export has for this folder."""

    rules: list[ExportedRule]
    checks: list[dict[str, Any]]
    seeds: list[ExportedSeed]
    tasks: list[Task]
    others: list[str]
    """The names of the projects that are left."""
    stranger: str
    """The exported project's name, if neither that nor its history is this one's."""


def choose(project: Project, export: Export, *, others_seeds: bool) -> Chosen:
    """From `--all`, this project's part is the one with its history, or its name."""
    ours, stranger = _matching(project, export.projects), ""
    is_over_all = import_rules.is_over_all_projects(project)
    if not (ours or export.all_projects or is_over_all) and len(export.projects) == 1:
        ours, stranger = export.projects, display.line(export.projects[0].name, 60)
    parts = [*ours, export.user]
    with_seeds = export.projects if others_seeds else ours
    chosen = Chosen(
        rules=[rule for part in parts for rule in part.rules],
        checks=[check for part in parts for check in part.checks],
        seeds=[seed for part in with_seeds for seed in part.seeds],
        tasks=[task for part in ours for task in part.tasks],
        others=[part.name for part in export.projects if all(part is not one for one in ours)],
        stranger=stranger,
    )
    if is_over_all:
        _make_private(chosen)
    return chosen


def bring(context: Context, chosen: Chosen, *, as_proposals: bool) -> Arrived:
    project, arrived = context.project, Arrived()
    for name in chosen.others:
        arrived.left.append((f"project {display.line(name)}", "run this in its folder"))
    with files.all_or_nothing():
        to_propose = import_rules.take(context, chosen.rules, arrived, as_proposals=as_proposals)
        for check in chosen.checks:
            _check(project, check, arrived)
        for seed in chosen.seeds:
            _seed(project, seed, arrived)
        # After the seeds, among which can be the very proposal that a rule was once made of.
        for new in to_propose:
            import_rules.propose(project, new, arrived)
        with tasks.locked(project):
            for task in chosen.tasks:
                _task(project, task, arrived)
    cards.read(project)  # so that the next session's start finds the index ready
    return arrived


def _make_private(chosen: Chosen) -> None:
    """A private rule holds in this one folder, and is written to no file in it."""
    proposals = [seed for seed in chosen.seeds if seed.kind == "proposal"]
    scoped: list[ExportedRule | ExportedSeed] = [*chosen.rules, *proposals]
    for one in scoped:
        if one.scope == "project":
            one.scope = "private"
    for check in chosen.checks:
        if check.get("scope", "project") == "project":
            check["scope"] = "private"


def _matching(project: Project, parts: list[Part]) -> list[Part]:
    commits = set(first_commits(project))
    related = [part for part in parts if commits.intersection(part.first_commits)]
    named = [part for part in related or parts if part.name == project.root.name]
    return named or related


def _check(project: Project, check: dict[str, Any], arrived: Arrived) -> None:
    name, rule_id = str(check.get("id")), str(check.get("rule") or "")
    if rule_id in arrived.left_rule_ids:
        arrived.left.append((f"check {display.line(name, 70)}", "its rule was left"))
        return
    check = check | {"rule": arrived.rule_ids.get(rule_id, rule_id)}
    arrived.count(transfer.imported(project, [check]) > 0, "check", name)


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
