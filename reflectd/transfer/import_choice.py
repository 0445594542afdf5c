"""Reading an export, and choosing what of it belongs in this folder."""

import json
from typing import Any, NamedTuple

from pydantic import ValidationError

from reflectd.store import formats, records
from reflectd.store.projects import Project
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks.record import Task
from reflectd.text import display
from reflectd.transfer import import_rules
from reflectd.transfer.export import first_commits
from reflectd.transfer.export_record import Export, ExportedRule, ExportedSeed, Part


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


def choose(project: Project, export: Export, *, others_seeds: bool) -> Chosen:
    """From `--all`, this project's part is the one with its history, or its name."""
    ours = _matching(project, export.projects)
    stranger = ""
    is_over_all = import_rules.is_over_all_projects(project)
    if not (ours or export.all_projects or is_over_all) and len(export.projects) == 1:
        ours = export.projects
        stranger = display.line(export.projects[0].name, 60)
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


def _matching(project: Project, parts: list[Part]) -> list[Part]:
    commits = set(first_commits(project))
    related = [part for part in parts if commits.intersection(part.first_commits)]
    named = [part for part in related or parts if part.name == project.root.name]
    return named or related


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
