"""`reflectd status`."""

import os
import shutil
import sys
from typing import Any

import click

from reflectd import hosts
from reflectd.cli import common, job
from reflectd.config.opting_out import Excluded
from reflectd.hosts.setup import invocation
from reflectd.jobs.record import Job
from reflectd.report import diagnose_install, first_day
from reflectd.report import status as standing
from reflectd.seeds.freshness import ICONS
from reflectd.sessions.context import Context
from reflectd.system import paths
from reflectd.text import columns, display

Rows = list[tuple[str, str]]


@click.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show the daemon, live sessions, seeds, jobs, rules, checks and spend."""
    pending: list[Job] = []
    try:
        facts, pending = standing.of_the_project(Context.here())
    except Excluded as error:
        here = {"enabled": False, "excluded": str(error), "project": os.getcwd(), "sessions": []}
        facts = standing.of_the_install()
        facts["problems"] += diagnose_install.where_kept_out(error)
        facts |= here
    if as_json:
        return common.emit(facts | {"jobs": [common.job_fields(one) for one in pending]})
    project = [("Project", facts["excluded"])] if facts["excluded"] else _project(facts, pending)
    for label, text in (*_install(facts), *project):
        _say(f"{label:<11}", text)
    if facts["sessions"]:
        common.say()
        _sessions(facts["sessions"])
    if pending:
        common.say()
        job.print_table(pending)
    for problem in facts["problems"]:
        _say("⚠ ", problem)
    return None


def _say(label: str, text: str) -> None:
    lines = [display.line(text)]
    room = shutil.get_terminal_size().columns - len(label)
    if sys.stdout.isatty():
        lines = columns.wrap(lines[0], room, chops=False)
    common.say(label + f"\n{' ' * len(label)}".join(lines))


def _install(facts: dict[str, Any]) -> Rows:
    pid = facts["daemon"]["pid"]
    titles = [hosts.named(name).title for name in facts["hosts"]]
    return [
        ("Daemon", f"running (pid {pid})" if pid else "not running; the next hook starts it"),
        ("Hosts", ", ".join(titles) or "none; run `reflectd install`"),
    ]


def _project(facts: dict[str, Any], pending: list[Job]) -> Rows:
    name = facts["project"]
    if not facts["enabled"]:
        name += " (switched off)"
    rows = [
        ("Project", name),
        ("Seeds", _seeds(facts["seeds"])),
        *_rules(facts["rules"]),
        ("Checks", _checks(facts["checks"], has_next=bool(facts["next"]))),
        ("Extraction", _extraction(facts["rules"])),
        ("Today", _spend(facts["spend"])),
    ]
    if facts["history"]:
        rows.append(("History", first_day.history_in_words(facts["history"])))
    if not facts["sessions"]:
        rows.append(("Sessions", "none live"))
    if not pending:
        rows.append(("Jobs", "none running"))
    if step := facts["next"]:
        rows += [("Next", f"{step['why']}:"), ("", step["command"])]
    return rows


def _checks(counts: dict[str, int], *, has_next: bool) -> str:
    """In `counts`, the undecided ones are among those that are off."""
    apart = counts | {"off": counts["off"] - counts["undecided"]}
    text = ", ".join(f"{n} {state}" for state, n in apart.items() if n)
    if counts["undecided"]:
        return f"{text}; see `reflectd check on --all`"
    if has_next:
        return text or "none"
    return text or f"none; {invocation('enforce')} drafts some"


def _seeds(counts: dict[str, int | None]) -> str:
    if None in counts.values():
        return "unknown"
    return ", ".join(f"{ICONS[state]} {n} {state}" for state, n in counts.items() if n) or "none"


def _rules(rules: dict[str, Any]) -> Rows:
    text = ", ".join(f"{name} {n}" for name, n in rules["categories"].items())
    scopes = [f"{n} {scope}" for scope, n in rules["scopes"].items() if n and scope != "project"]
    if scopes:
        text += f" ({', '.join(scopes)})"
    by_hand = first_day.instructions_in_words(rules["by_hand"]) if rules["by_hand"] else ""
    text = "; ".join(filter(None, (text, by_hand))) or "none"
    if rules["proposals"]:
        text += f"; {rules['proposals']} proposed (Ctrl-G)"
    latest = [("", f"{rule['date']} {display.line(rule['text'], 58)}") for rule in rules["latest"]]
    return [("Rules", text), *latest]


def _extraction(rules: dict[str, Any]) -> str:
    text: str = rules["auto"]
    if rules["sessions_waiting"]:
        text += f"; {display.count(rules['sessions_waiting'], 'session')} still to be read"
    return text


def _spend(spend: dict[str, float | None]) -> str:
    asked = _dollars(spend["asked_usd"])
    background = f"{_dollars(spend['today_usd'])} of {_dollars(spend['cap_usd'])}"
    return f"{asked} spent by jobs you started; {background} in the background"


def _dollars(amount: float | None) -> str:
    return "unknown" if amount is None else display.dollars(amount)


def _sessions(live: list[dict[str, Any]]) -> None:
    rows = [
        (
            display.session(s["id"]),
            s["host"],
            s["turns"],
            s["steers"],
            s["next_roll"],
            paths.shown(s["folder"]),
        )
        for s in live
    ]
    common.table(("session", "host", "turns", "steers", "next roll", "folder"), rows)
