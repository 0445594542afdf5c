"""Taking in what `export --json` wrote: all that can be taken, or nothing, and nothing twice."""

import os
from pathlib import Path
from typing import Any

from reflectd import hosts
from reflectd.checks import transfer
from reflectd.corrections.record import Proposal, State
from reflectd.seeds import shelf, storage
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Snapshot
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import Suspected
from reflectd.tasks import storage as tasks
from reflectd.tasks.record import Task
from reflectd.text import display
from reflectd.text.redact import redact
from reflectd.transfer import import_rules
from reflectd.transfer.export_record import ExportedSeed
from reflectd.transfer.import_arrived import Arrived
from reflectd.transfer.import_choice import Chosen


def for_sessions(project: Project, chosen: Chosen) -> list[str]:
    """Names the new learnings and open tasks. Like a rule, each is told to every session."""
    every: list[ExportedSeed | Task] = [*chosen.seeds, *chosen.tasks]
    return [_named(one) for one in every if _is_for_sessions(project, one)]


def bring(context: Context, chosen: Chosen, *, agreed: bool) -> Arrived:
    """Unless the user has `agreed`, nothing arrives that a session would be told of."""
    project = context.project
    arrived = Arrived()
    for name in [] if agreed else for_sessions(project, chosen):
        arrived.left.append((name, "your sessions would be told of it, so it needs --yes"))
    for name in chosen.others:
        arrived.left.append((f"project {display.line(name)}", "run this in its folder"))
    with files.all_or_nothing():
        to_propose = import_rules.take(context, chosen.rules, arrived, as_proposals=not agreed)
        for check in chosen.checks:
            _check(project, check, arrived)
        for seed in chosen.seeds:
            if agreed or not _is_for_sessions(project, seed):
                _seed(project, seed, arrived)
        # After the seeds, among which can be the very proposal that a rule was once made of.
        for new in to_propose:
            import_rules.propose(project, new, arrived)
        with tasks.locked(project):
            for task in chosen.tasks:
                if agreed or not _is_for_sessions(project, task):
                    _task(project, task, arrived)
    return arrived


def _check(project: Project, check: dict[str, Any], arrived: Arrived) -> None:
    name = str(check.get("id"))
    rule_id = str(check.get("rule") or "")
    if rule_id in arrived.left_rule_ids:
        arrived.left.append((f"check {display.line(name, 70)}", "its rule was left"))
        return
    check = check | {"rule": arrived.rule_ids.get(rule_id, rule_id)}
    try:
        arrived.count(transfer.imported(project, [check]) > 0, "check", name)
    except Suspected as error:
        # Not by its id, which is made of its pattern's first words.
        arrived.left.append(("a check", str(error)))


def _seed(project: Project, exported: ExportedSeed, arrived: Arrived) -> None:
    seed = _as_stored(exported, arrived)
    turns = Snapshot.model_validate(_redacted(exported.model_dump(include={"turns"})))
    its_shelf = shelf.holding(project, seed)
    with its_shelf.changing() as changed:
        here = its_shelf.find(seed.id)
        is_new = here is None or (not here.is_listed and not _stays_deleted(here))
        if is_new:
            storage.keep_turns(project, seed, turns)
            changed[seed.id] = seed
        elif here and here.is_listed and seed.expansions:
            # Its text may have been edited here since. What an agent was paid for is worth adding.
            for expansion in seed.expansions:
                here.attach(expansion)
            changed[here.id] = here
    arrived.count(is_new, "seed", seed.title)


def _as_stored(exported: ExportedSeed, arrived: Arrived) -> Seed:
    seed: Seed
    if exported.kind == "proposal":
        fields = _redacted(exported.model_dump(exclude={"turns", "state", "is_deleted"}))
        seed = Proposal.model_validate(fields | {"state": _state_of(exported)})
        seed.became = arrived.rule_ids.get(seed.became, seed.became)
    else:
        proposals_own = ExportedSeed.model_fields.keys() - Seed.model_fields.keys()
        seed = Seed.model_validate(_redacted(exported.model_dump(exclude=proposals_own)))
    seed.rule = arrived.rule_ids.get(seed.rule, seed.rule)
    if not _is_ours(seed.origin.session, seed.origin.transcript):
        seed.origin.transcript = ""
        seed.origin.offset = 0
    return storage.cleaned(seed)


def _state_of(exported: ExportedSeed) -> State:
    """A file may have been edited so that the two disagree."""
    if not exported.archived:
        return "waiting"
    return exported.state if exported.state and exported.state != "waiting" else "rejected"


def _stays_deleted(remains: Seed) -> bool:
    """What the user turned down here does not come back with a file."""
    return isinstance(remains, Proposal) and remains.state == "rejected"


def _task(project: Project, exported: Task, arrived: Arrived) -> None:
    task = Task.model_validate(_redacted(exported.model_dump()))
    if _has_task(project, task):
        return arrived.count(False, "task", task.title)
    if task.is_open:
        if tasks.open_task(project):
            return arrived.left.append((f"task {display.line(task.title)}", "another is open here"))
        task.worktree = project.worktree
    task.transcripts = {s: path for s, path in task.transcripts.items() if _is_ours(s, path)}
    task.report = task.report_digest = ""
    tasks.save(project, task)
    return arrived.count(True, "task", task.title)


def _is_for_sessions(project: Project, one: ExportedSeed | Task) -> bool:
    if isinstance(one, Task):
        return one.is_open and not _has_task(project, one)
    return one.kind == "learning" and not one.archived and not _has_seed(project, one)


def _named(one: ExportedSeed | Task) -> str:
    noun = "open task" if isinstance(one, Task) else "learning"
    return f"{noun} {display.line(redact(one.title))}"


def _has_seed(project: Project, seed: Seed) -> bool:
    return storage.seeds_of(project).path_of(seed.id) is not None


def _has_task(project: Project, task: Task) -> bool:
    return (project.data / "tasks" / f"{task.id}.json").exists()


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
