"""How things stand in a project, as the facts that `status --json` prints."""

from collections import Counter
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from reflectd.checks import catalog
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.corrections import inbox
from reflectd.extraction import backlog
from reflectd.hosts import setup
from reflectd.jobs import budget, run_job
from reflectd.jobs import record as jobs
from reflectd.report import diagnose, first_day
from reflectd.rules import ruleset
from reflectd.rules.rule import SCOPES
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds.freshness import ICONS
from reflectd.sessions import dice
from reflectd.sessions import record as sessions
from reflectd.sessions.context import Context
from reflectd.sessions.record import Session
from reflectd.store import projects, records
from reflectd.system import daemon_client
from reflectd.system.errors import ReflectdError

_LATEST_RULES = 3


def of_the_install() -> dict[str, Any]:
    pid = daemon_client.pid()
    problem = daemon_client.problem()
    return {
        "daemon": {"running": pid is not None, "pid": pid},
        "hosts": [host.name for host in setup.installed()],
        "problems": [problem] if problem else [],
    }


def of_the_project(context: Context) -> tuple[dict[str, Any], list[jobs.Job]]:
    """With the jobs that are unfinished or wait to be collected."""
    facts = of_the_install()
    project = context.project
    settings = context.config
    known = jobs.listed(project)
    if facts["daemon"]["running"] and not facts["problems"]:
        with suppress(ReflectdError):
            known = [run_job.current(job) for job in known]
    facts["problems"] = diagnose.problems(project, Path(context.cwd), known)
    states: dict[str, int | None] = dict.fromkeys(ICONS)
    waiting = None
    with suppress(ReflectdError):  # among the problems
        seeds = inbox.search([project])
        states = {state: sum(one.freshness == state for one in seeds) for state in ICONS}
        waiting = sum(one.seed.kind == "proposal" and not one.seed.archived for one in seeds)
    live = [s for s in Session.load_all(sessions.folder()) if s.is_live(records.now())]
    live = [s for s in live if not opting_out.is_excluded(s.cwd)]
    spend: dict[str, float | None] = {"today_usd": None, "asked_usd": None}
    with suppress(ReflectdError):  # among the problems
        spend["today_usd"] = budget.spent(date.today())
        spend["asked_usd"] = budget.spent(date.today(), background=False)
    checks = catalog.listed(project)
    on = sum(check.on for check in checks)
    undecided = sum(check.is_undecided for check in checks)
    rules = None
    beginning = None
    with suppress(ReflectdError, OSError):  # among the problems
        rules = ruleset.peek(project, settings, Path(context.cwd))
        beginning = first_day.of(rules)
    facts |= {
        "enabled": settings.enabled,
        "excluded": "",
        "project": str(project.root),
        "sessions": [_session(s, settings) for s in sorted(live, key=lambda s: s.seen)[::-1]],
        "seeds": states,
        "rules": _rules(context, rules) | {"proposals": waiting},
        "history": beginning.history if beginning else None,
        "next": beginning.step._asdict() if beginning and beginning.step else None,
        "checks": {"on": on, "off": len(checks) - on, "undecided": undecided},
        "spend": spend | {"cap_usd": settings.budget.daily_usd},
    }
    return facts, [job for job in known if not job.is_over or job.awaits_collection]


def _rules(context: Context, known: RuleSet | None) -> dict[str, Any]:
    project = context.project
    settings = context.config
    rules = known.rules if known else []
    latest = sorted(rules, key=lambda rule: rule.date)[::-1][:_LATEST_RULES]
    return {
        "auto": settings.rules.auto,
        "capture": settings.rules.capture,
        "categories": Counter(rule.category for rule in rules),
        "scopes": {scope: sum(rule.scope == scope for rule in rules) for scope in SCOPES},
        "by_hand": first_day.by_hand(known) if known else {},
        "latest": [{"id": r.id, "date": r.date, "text": r.text, "scope": r.scope} for r in latest],
        "sessions_waiting": sum(one.project_id == project.id for one in backlog.listed()),
    }


def _session(session: Session, settings: Config) -> dict[str, Any]:
    with suppress(ReflectdError):
        settings = load_config(projects.find(session.cwd))
    return {
        "id": session.id,
        "host": session.host,
        "folder": session.cwd,
        "turns": session.tally.turns,
        "steers": session.tally.steers,
        "nudges": session.nudges,
        "dice": dice.count(session.tally, settings.dice),
        "next_roll": dice.next_roll(session.tally, settings),
        "odds": dice.chance(session.tally.next_turn(), settings),
    }
