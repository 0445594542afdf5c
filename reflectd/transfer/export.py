"""Everything that is the user's to take: seeds, rules, checks and tasks."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from reflectd.checks import catalog, transfer
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.corrections import inbox
from reflectd.rules import ruleset
from reflectd.seeds import snapshot
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Turn
from reflectd.sessions import survey
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import git
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage as tasks
from reflectd.text import failures
from reflectd.transfer import export_shared
from reflectd.transfer.export_record import Export, ExportedRule, ExportedSeed, Part

T = TypeVar("T")


def gather(everywhere: bool, problems: list[str], *, with_turns: bool, shared: bool) -> Export:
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
        rules = readable(_rules, project)
        checks = readable(transfer.exported, project)
        part = Part(
            name=project.root.name,
            rules=[rule for rule in rules if rule.scope != "user"],
            checks=[check for check in checks if check["scope"] != "user"],
            tasks=tasks.listed(project, problems),
        )
        for seed in inbox.listed(project, problems):
            turns = readable(_turns, project, seed) if with_turns else []
            fields = seed.model_dump(exclude={"said_mark", "is_deleted"})
            part.seeds.append(ExportedSeed.model_validate(fields | {"turns": turns}))
        if shared:
            part = _for_others(project, part, problems)
        else:
            export.user.rules = export.user.rules or [r for r in rules if r.scope == "user"]
            export.user.checks = export.user.checks or [c for c in checks if c["scope"] == "user"]
        if not everywhere or not part.is_empty:
            part.first_commits = first_commits(project)
            export.projects.append(part)
    return export


def first_commits(project: Project) -> list[str]:
    if not (project.root / ".git").exists():
        return []
    try:
        return git.first_commits(project.root)
    except git.Unanswered:  # an import then goes by the project's name
        return []


def _for_others(project: Project, part: Part, problems: list[str]) -> Part:
    try:
        return export_shared.shareable(project, part)
    except (ReflectdError, OSError) as error:  # without its rules, what is private is unknown
        problems.append(f"all of {part.name}, because {failures.explain(error)}")
        return Part(name=part.name)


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
