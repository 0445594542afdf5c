"""Counting what happened in some projects over some days. Counts only: none of them is a cause."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import get_args

from reflectd import hosts
from reflectd.checks import catalog
from reflectd.corrections import inbox
from reflectd.hosts import transcripts
from reflectd.report import count_rules, first_day
from reflectd.report.record import CheckCount, Report, Series
from reflectd.seeds.record import Seed
from reflectd.store import activity
from reflectd.store.activity import Activity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import failures

_AFTER_A_NUDGE = timedelta(hours=1)


def count(projects: list[Project], days: int) -> Report:
    report = Report(days, [p.root.name for p in projects], defaultdict(lambda: Series(days)))
    for project in projects:
        try:
            log = list(activity.since(project, report.start))
            seeds = inbox.listed(project, report.problems)
            sessions = _sessions(report, log)
            _seeds(report, seeds, log)
            _nudges(report, seeds, log)
            enforced = _checks(report, project, log)
            rules = count_rules.count(report, project, enforced, sessions or len(projects) == 1)
            if len(projects) == 1 and (beginning := first_day.of(rules)):
                report.history = beginning.history
                report.first_step = beginning.step
        except (ReflectdError, OSError) as error:
            report.problems.append(failures.explain(error))
        if activity.is_cut(project, report.start):
            report.problems.append(f"the log of {project.root.name} was full in part of this time")
    return report


def _sessions(report: Report, log: list[Activity]) -> int:
    seen: set[str] = set()
    for one in log:
        if one.what in ("session", "nudge"):
            report.characters["notes" if one.what == "session" else "nudges"] += one.amount
            if one.session not in seen:
                seen.add(one.session)
                report.series["sessions"].add(one.at)
        elif one.what == "spend" and report.series["spend"].add(one.at, one.amount):
            report.spend[one.subject] += one.amount
    return len(seen)


def _seeds(report: Report, seeds: list[Seed], log: list[Activity]) -> None:
    caught = [one for one in log if one.what == "correction"]
    logged = {one.subject for one in caught}
    for one in caught:
        report.series["corrections"].add(one.at)
    for seed in seeds:
        if seed.kind == "proposal":
            _count_proposal(report, seed, is_logged=seed.id in logged)
        else:
            _count_seed(report, seed)


def _count_proposal(report: Report, proposal: Seed, *, is_logged: bool) -> None:
    if not proposal.archived:
        report.counts["waiting"] += 1
    is_found = not is_logged and proposal.origin.source in ("extraction", "scan")
    if is_found and report.series["corrections"].add(proposal.created):
        report.counts["extracted"] += 1


def _count_seed(report: Report, seed: Seed) -> None:
    report.series["planted"].add(seed.created)
    acts = [expansion.at for expansion in seed.expansions]
    if not seed.archived:
        report.counts["open"] += 1
    elif seed.outcome:
        acts.append(seed.archived)
    if acts:
        report.series["acted_on"].add(max(acts))


def _nudges(report: Report, seeds: list[Seed], log: list[Activity]) -> None:
    """What followed is told once, of the last nudge before it."""
    finds = defaultdict[str, list[tuple[datetime, str]]](list)
    for seed in seeds:
        if seed.kind == "observation" and seed.origin.source == "agent":
            finds[seed.origin.session].append((seed.created, "seed"))
    for one in log:
        if one.what == "correction":
            finds[one.session].append((one.at, "proposal"))
    next_nudge: dict[str, datetime] = {}
    for nudge in (one for one in reversed(log) if one.what == "nudge"):
        end = min(
            nudge.at + _AFTER_A_NUDGE, next_nudge.get(nudge.session, nudge.at + _AFTER_A_NUDGE)
        )
        next_nudge[nudge.session] = nudge.at
        followed = min((f for f in finds[nudge.session] if nudge.at <= f[0] < end), default=None)
        if report.series["nudges"].add(nudge.at):
            report.counts[f"then_{followed[1] if followed else 'nothing'}"] += 1


def _checks(report: Report, project: Project, log: list[Activity]) -> dict[tuple[str, str], str]:
    """Returns the rule of each check that is on."""
    listed = catalog.listed(project)
    owners = {check.id: "" if check.scope == "user" else project.id for check in listed}

    def count_of(name: str, *, on: bool = False, undecided: bool = False) -> CheckCount:
        owner = owners.get(name, project.id)
        new = CheckCount(name, project.root.name if owner else "", on, undecided)
        return report.checks.setdefault((owner, name), new)

    for check in listed:
        if check.on or check.is_undecided:
            count_of(check.id, on=check.on, undecided=check.is_undecided)
    for lines in _by_call(log):
        what = lines[0].what
        hits = Counter(one.subject for one in lines)
        if report.series[what].add(lines[0].at, max(hits.values())):
            for name, number in hits.items():
                count = count_of(name)
                setattr(count, what, getattr(count, what) + number)
    asked = [one for one in log if one.what == "asked" and one.call]
    ran = {session: _calls_that_ran(session) for session in {one.session for one in asked}}
    for one in asked:
        if one.call in ran[one.session]:
            count_of(one.subject).overridden += 1
    return {(owners[check.id], check.id): check.rule for check in listed if check.on}


def _by_call(log: list[Activity]) -> list[list[Activity]]:
    """A call or a hold has a line for each check. Without an id, it goes by its second."""
    calls = defaultdict[tuple[str, str, str], list[Activity]](list)
    for one in log:
        if one.what in get_args(activity.OfChecks):
            call = one.call or one.at.isoformat(timespec="seconds")
            calls[one.what, one.session, call].append(one)
    return list(calls.values())


def _calls_that_ran(session: str) -> set[str]:
    ran = set()
    refused = set()
    for path in filter(None, (host.transcripts.of_session(session) for host in hosts.ALL)):
        for entry in transcripts.with_subagents(path):
            if entry.kind == "rejection" or entry.blocked:
                refused.add(entry.call_id)
            elif entry.kind == "result":
                ran.add(entry.call_id)
    return ran - refused
