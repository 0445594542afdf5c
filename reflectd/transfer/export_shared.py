"""An export for other people. It is built from a list of what may go, so a new field stays home."""

import os
from collections.abc import Mapping
from typing import Any

from reflectd.config.loading import load_config
from reflectd.rules import ruleset
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.tasks.record import Task
from reflectd.transfer import export_censor
from reflectd.transfer.export_censor import Censor
from reflectd.transfer.export_record import ExportedRule, ExportedSeed, Part


def _each(*fields: str) -> dict[str, set[str]]:
    return {"__all__": set(fields)}


def _whole(*fields: str) -> dict[str, Any]:
    return dict.fromkeys(fields, True)


_RULE = _whole("id", "text", "scope", "paths", "date", "category")
_PROPOSAL = _whole("id", "kind", "title", "created", "state", "category", "rule", "paths")
_SEED = {
    **_whole("id", "kind", "title", "rationale", "lens", "artifact", "lasting"),
    **_whole("created", "renewed", "archived", "outcome"),
    "origin": {"source", "host", "file"},
    "anchors": _each("path", "start", "end", "prints"),
    "expansions": _each("job", "at", "conclusion", "result"),
}
_TASK = {
    **_whole("id", "title", "requirements", "language", "estimate_minutes", "planned", "rebuilt"),
    **_whole("time_measured", "finished", "dropped", "review", "improvements"),
    "marks": _each("phase", "at", "comment", "inferred"),
    "time_log": _each("start", "stop", "net_seconds", "phase", "comment"),
    "defects": _each(
        *("number", "found", "type", "injected", "description", "caused_by", "state"),
        *("removed", "fixed", "fix_seconds", "fix_measured"),
    ),
}


def shareable(project: Project, part: Part) -> Part:
    rules = ruleset.peek(project, load_config(), None)
    rules.require_readable()
    censor = export_censor.censor_for(rules, part)
    teams = [rule for rule in part.rules if rule.scope == "project"]
    return Part(
        name=part.name,
        rules=[ExportedRule(**rule.model_dump(include=_RULE)) for rule in teams],
        checks=[check for check in part.checks if _is_the_teams(rules, check)],
        seeds=[_seed(project, seed, censor) for seed in part.seeds if _may_go(rules, seed)],
        tasks=[_task(task, censor) for task in part.tasks if not task.is_open],
    )


def _is_the_teams(rules: RuleSet, check: Mapping[str, Any]) -> bool:
    """A check holds its rule's sentence. One whose rule is gone may hold a private one."""
    if check["scope"] != "project":
        return False
    rule = rules.find(check["rule"]) or rules.same(check["says"])
    if rule is None:
        return not check["rule"]
    return rule.scope == "project"


def _may_go(rules: RuleSet, seed: ExportedSeed) -> bool:
    if seed.kind != "proposal":
        return not seed.rule  # one that asks for a check is made of quotes
    # A settled proposal has become a rule, in whichever scope, or was turned down.
    if seed.archived or seed.scope != "project" or seed.origin.source == "memory":
        return False
    if rules.same(seed.title):
        return False
    if not seed.rule:
        return True
    replaced = rules.find(seed.rule)  # whose scope it would take
    return replaced is not None and replaced.scope == "project"


def _seed(project: Project, seed: ExportedSeed, censor: Censor) -> ExportedSeed:
    if seed.kind == "proposal":
        return ExportedSeed.model_validate(seed.model_dump(include=_PROPOSAL))
    inside = [anchor for anchor in seed.anchors if not os.path.isabs(anchor.path)]
    fields = seed.model_copy(update={"anchors": inside}).model_dump(include=_SEED)
    return ExportedSeed.model_validate(censor.with_turns_of(project, seed).clean(fields))


def _task(task: Task, censor: Censor) -> Task:
    fields = task.model_dump(include=_TASK)
    if task.rebuilt:  # its title is the session's first prompt
        fields["title"] = "A session's work"
    return Task.model_validate(censor.clean(fields))
