"""`reflectd status`."""

from collections import Counter
from contextlib import suppress
from datetime import date
from typing import Any

import click

from reflectd.actions import diagnose
from reflectd.actions.context import Context
from reflectd.cli import common, job
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.jobs import budget
from reflectd.jobs import record as jobs
from reflectd.rules import book
from reflectd.seeds import cards
from reflectd.sessions import dice
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import projects, records
from reflectd.system import daemon_client
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_LATEST_RULES = 3


@click.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show the daemon, live sessions, seeds, jobs, rules and spend."""
    context, pid = Context.here(), daemon_client.pid()
    settings = context.config
    problems = diagnose.problems(context.project)
    if pid and not daemon_client.answers():
        problems.insert(0, daemon_client.STUCK)
    pending = [
        one for one in jobs.listed(context.project) if not one.is_over or one.awaits_collection
    ]
    seeds = cards.count(context.project, settings.seeds.fresh_hours, settings.seeds.stale_hours)
    live = [s for s in Session.load_all(sessions.folder()) if s.is_live(records.now())]
    facts: dict[str, Any] = {
        "daemon": {"running": pid is not None, "pid": pid},
        "enabled": settings.enabled,
        "project": str(context.project.root),
        "sessions": [
            _session(s, settings) for s in sorted(live, key=lambda s: s.seen, reverse=True)
        ],
        "seeds": {state: seeds[state] for state in cards.ICONS},
        "jobs": [common.job_fields(one) for one in pending],
        "rules": {"auto": settings.rules.auto, "categories": {}, "latest": []},
        "spend": {"today_usd": None, "asked_usd": None, "cap_usd": settings.budget.daily_usd},
        "problems": problems,
    }
    with suppress(ReflectdError, OSError):  # among the problems
        rules = book.read(context.project, settings).rules
        facts["rules"]["categories"] = Counter(rule.category for rule in rules)
        latest = sorted(rules, key=lambda rule: rule.date)[::-1][:_LATEST_RULES]
        facts["rules"]["latest"] = [{"id": r.id, "date": r.date, "text": r.text} for r in latest]
    with suppress(ReflectdError):
        facts["spend"]["today_usd"] = budget.spent(date.today())
        facts["spend"]["asked_usd"] = budget.spent(date.today(), background=False)
    if as_json:
        return common.emit(facts)
    return _print(facts, pending)


def _session(session: Session, settings: Config) -> dict[str, Any]:
    with suppress(ReflectdError):
        settings = load_config(projects.find(session.cwd))
    return {
        "id": session.id,
        "folder": session.cwd,
        "turns": session.tally.turns,
        "steers": session.tally.steers,
        "nudges": session.nudges,
        "dice": dice.count(session.tally, settings.dice),
        "next_roll": dice.next_roll(session.tally, settings),
        "odds": dice.chance(session.tally.next_turn(), settings),
    }


def _print(facts: dict[str, Any], pending: list[jobs.Job]) -> None:
    pid, rules, spend = facts["daemon"]["pid"], facts["rules"], facts["spend"]
    seeds = [f"{cards.ICONS[state]} {n} {state}" for state, n in facts["seeds"].items() if n]
    categories = [f"{display.line(name)} {n}" for name, n in rules["categories"].items()]
    today, asked, cap = (
        "unknown" if spend[key] is None else display.dollars(spend[key])
        for key in ("today_usd", "asked_usd", "cap_usd")
    )
    lines = [
        ("Daemon", f"running (pid {pid})" if pid else "not running; the next hook starts it"),
        (
            "Project",
            display.line(facts["project"]) + ("" if facts["enabled"] else " (switched off)"),
        ),
        ("Seeds", "  ".join(seeds) or "none"),
        ("Rules", ", ".join(categories) or "none"),
        *(("", f"{rule['date']} {display.line(rule['text'], 58)}") for rule in rules["latest"]),
        ("Extraction", rules["auto"]),
        ("Today", f"{asked} spent by jobs you started; {today} of {cap} in the background"),
        *([] if facts["sessions"] else [("Sessions", "none live")]),
        *([] if pending else [("Jobs", "none running")]),
    ]
    for label, text in lines:
        common.say(f"{label:<11}{text}")
    if facts["sessions"]:
        common.say()
        rows = [
            (s["id"][:8], s["turns"], s["steers"], s["next_roll"], s["folder"])
            for s in facts["sessions"]
        ]
        common.table(("session", "turns", "steers", "next roll", "folder"), rows)
    if pending:
        common.say()
        job.print_table(pending)
    for problem in facts["problems"]:
        common.say(f"⚠ {display.line(problem)}")
