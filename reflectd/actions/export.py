"""Everything that is the user's to take: seeds, rules, checks and tasks."""

import subprocess
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from pydantic import AwareDatetime, BeforeValidator, Field

from reflectd import __version__
from reflectd.actions import survey
from reflectd.checks import catalog, transfer
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.rules import ruleset
from reflectd.rules.ledger import Recurrence
from reflectd.rules.rule import Scope
from reflectd.seeds import inbox, snapshot
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Turn
from reflectd.store import formats, projects, records
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage as tasks
from reflectd.tasks.record import Task
from reflectd.text import failures

T = TypeVar("T")


def _upgraded(kind: str) -> BeforeValidator:
    return BeforeValidator(
        lambda one: one if isinstance(one, Record) else formats.upgraded(kind, one, f"a {kind}")
    )


class ExportedSeed(Seed):
    turns: list[Turn] = Field(default_factory=list)


class ExportedRule(Model):
    id: str
    text: str
    scope: Scope = "project"
    paths: list[str] = Field(default_factory=list)
    date: str = ""
    category: str = ""
    said: str = ""
    recurrences: list[Recurrence] = Field(default_factory=list)


class Part(Model):
    """One project's, or what holds for the user in every project."""

    name: str = ""
    first_commits: list[str] = Field(default_factory=list)
    """By which a clone is known, whatever its folder is called."""
    rules: list[ExportedRule] = Field(default_factory=list)
    checks: list[dict[str, Any]] = Field(default_factory=list)
    seeds: list[Annotated[ExportedSeed, _upgraded("Seed")]] = Field(default_factory=list)
    tasks: list[Annotated[Task, _upgraded("Task")]] = Field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.rules or self.checks or self.seeds or self.tasks)


class Export(Record):
    reflectd: str = __version__
    exported: AwareDatetime = Field(default_factory=records.now)
    all_projects: bool = False
    projects: list[Part]
    user: Part = Field(default_factory=Part)


def gather(everywhere: bool, problems: list[str]) -> Export:
    """What cannot be read is left out, and named in `problems`."""

    def readable(read: Callable[..., Iterable[T]], *arguments: object) -> list[T]:
        try:
            return list(read(*arguments))
        except (ReflectdError, OSError) as error:
            problems.append(failures.explain(error))
            return []

    export = Export(all_projects=everywhere, projects=[])
    for one in projects.known() if everywhere else ():
        if opting_out.is_excluded(one.root):
            problems.append(f"{one.root.name} is excluded; what it had before is in {one.data}")
    for project in survey.wanted(everywhere):
        problems += [one.problem for one in readable(_checks, project) if not one.says]
        rules, checks = readable(_rules, project), readable(transfer.exported, project)
        part = Part(
            name=project.root.name,
            rules=[rule for rule in rules if rule.scope != "user"],
            checks=[check for check in checks if check["scope"] != "user"],
            tasks=tasks.listed(project, problems),
        )
        for seed in inbox.listed(project, problems):
            turns = readable(_turns, project, seed)
            part.seeds.append(ExportedSeed.model_validate(dict(seed) | {"turns": turns}))
        if not everywhere or not part.is_empty:
            part.first_commits = first_commits(project)
            export.projects.append(part)
        export.user.rules = export.user.rules or [r for r in rules if r.scope == "user"]
        export.user.checks = export.user.checks or [c for c in checks if c["scope"] == "user"]
    return export


def first_commits(project: Project) -> list[str]:
    if not (project.root / ".git").exists():
        return []
    command = ["git", "-C", str(project.root), "rev-list", "--max-parents=0", "HEAD"]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


def _checks(project: Project) -> list[catalog.Check]:
    return catalog.listed(project, verify=True)


def _turns(project: Project, seed: Seed) -> list[Turn]:
    return snapshot.load(project, seed.id).turns


def _rules(project: Project) -> Iterable[ExportedRule]:
    rules = ruleset.peek(project, load_config(), None)
    rules.require_readable()
    for rule in rules.rules:
        history = rules.history(rule)
        yield ExportedRule(
            **{key: getattr(rule, key) for key in ("id", "text", "scope", "date", "category")},
            paths=list(rule.paths),
            said=history.said,
            recurrences=history.recurrences,
        )
