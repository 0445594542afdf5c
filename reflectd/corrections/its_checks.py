"""The drafts that wait with a proposal, and the checks of the rule that it would replace."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from reflectd.checks import adding, catalog, drafts, transfer, trials
from reflectd.checks.catalog import Check
from reflectd.checks.drafts import Drafted
from reflectd.corrections.record import Proposal
from reflectd.rules import sameness
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def draft(project: Project, proposal: Proposal, keys: Mapping[str, object]) -> Drafted:
    return adding.add(project, _rule_to_come(proposal), keys, adoptable=set())


def follow(project: Project, proposal: Proposal) -> None:
    """Its drafts take its new scope, or a private sentence could reach the repository."""
    transfer.tie(project, proposal.says, _rule_to_come(proposal))


def _rule_to_come(proposal: Proposal) -> Rule:
    """A draft names the proposal's first wording as its rule, until there is one."""
    spelling = next(iter(proposal.spellings), sameness.identity(proposal.title))
    return Rule(spelling, proposal.title, proposal.scope, Path())


def waiting_with(project: Project, proposal: Proposal) -> list[Check]:
    if proposal.state != "waiting" or not among(catalog.listed(project), proposal):
        return []  # and the libraries of patterns stay unloaded
    return among(catalog.waiting(project), proposal)


def among(checks: Iterable[Check], proposal: Proposal) -> list[Check]:
    return [one for one in checks if proposal.says(one.rule) and not one.is_in_repository]


def of_rule(rules: RuleSet, rule: Rule, listed: list[Check] | None = None) -> list[Check]:
    ids = {rule.id, *rules.history(rule).spellings}
    checks = catalog.listed(rules.project) if listed is None else listed
    return [check for check in checks if check.rule in ids]


def outdated_by(rules: RuleSet, proposal: Proposal) -> list[Check]:
    """They could stop the very thing that the new rule asks for."""
    old = rules.find(proposal.rule) if proposal.rule else None
    return [check for check in of_rule(rules, old) if check.on] if old else []


def set_aside(project: Project, proposal: Proposal) -> None:
    """As it stops waiting. It takes their keys along, in case the user restores it."""
    if not among(catalog.listed(project), proposal):
        return
    with drafts.lock():
        for check in among(catalog.listed(project), proposal):
            if check.definition and not check.on:
                proposal.checks.append(check.definition.bare.given())
                files.delete(check.file)
    trials.prune(project)


def bring_back(project: Project, proposal: Proposal) -> None:
    for keys in proposal.checks:
        with suppress(ReflectdError):  # the project has changed, and they could never fire
            draft(project, proposal, keys)
    proposal.checks = []
