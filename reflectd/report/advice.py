"""What to do next, by a report's counts."""

from collections import defaultdict
from itertools import zip_longest

from reflectd.hosts.setup import invocation
from reflectd.report.record import CheckCount, Report, Step


def steps(report: Report) -> list[Step]:
    """The first of each kind, then the second of each, so that a short list has every kind."""
    rules = sorted(report.rules.values(), key=lambda rule: -rule.recurrences)
    checks = sorted(report.checks.values(), key=lambda check: -check.overridden)
    enforce = [
        Step(
            "enforce",
            rule.id,
            rule.project,
            f"Rule {rule.id} has recurred {rule.ever} times, and has no check",
            f"{invocation('enforce')} {rule.id}",
        )
        for rule in rules
        if rule.recurrences and rule.ever >= 2 and not rule.checks
    ]
    overridden = [
        Step(
            "overridden",
            check.id,
            check.project,
            f"You overrode the check {check.id} {check.overridden} times",
            f"reflectd check show {check.id}",
        )
        for check in checks
        # A call is put to the user after two stops, so this is four in ten of the calls stopped.
        if check.on and check.overridden >= 2 and check.overridden * 5 >= check.stopped
    ]
    gone = [
        Step(
            "files_gone",
            rule.id,
            rule.project,
            f"Rule {rule.id} names what is gone: {', '.join(rule.missing_files)}",
            f"edit {rule.place}" if rule.place else f"reflectd rule forget {rule.id}",
        )
        for rule in rules
        if rule.missing_files
    ]
    waiting = report.counts["waiting"]
    proposals = [Step.for_proposals(waiting)] if waiting else []
    rounds = zip_longest(enforce, overridden, gone, proposals, _undecided(checks))
    found = [step for each in rounds for step in each if step]
    if first := report.first_step:
        return [first, *(step for step in found if step.kind != first.kind)]
    return found


def _undecided(checks: list[CheckCount]) -> list[Step]:
    by_project = defaultdict[str, list[str]](list)
    for check in checks:
        if check.undecided:
            by_project[check.project].append(check.id)
    return [Step.for_checks(project, ids) for project, ids in by_project.items()]
