"""`reflectd statusline`."""

import json
import sys
from collections import Counter
from contextlib import suppress

import click

from reflectd.cli import common
from reflectd.config.loading import load_config
from reflectd.jobs import offers
from reflectd.jobs.offers import Caller
from reflectd.seeds import cards
from reflectd.sessions import dice
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import projects
from reflectd.system.errors import ReflectdError


@click.command()
@common.json_option
def statusline(as_json: bool) -> None:
    """Print a short status for Claude Code's status line.

    The session's JSON comes on standard input.
    """
    session_id, cwd = "", "."
    with suppress(ValueError, AttributeError, RecursionError):
        given = {} if sys.stdin.isatty() else json.load(sys.stdin)
        session_id, cwd = str(given.get("session_id", "")), str(given.get("cwd", "."))
    try:
        line = "  ".join(_parts(session_id, cwd))
    except (ReflectdError, OSError):
        line = "⚠ reflectd doctor"
    common.report(as_json, {"line": line}, line)


def _parts(session_id: str, cwd: str) -> list[str]:
    path = sessions.path_of(session_id)
    session = Session.load(path) if path.is_file() else None
    here = projects.find(cwd, session.cwd if session else "")
    settings = load_config(here)
    if not settings.enabled:
        return []
    tally = session.tally if session else dice.Tally()
    seeds = cards.count(here, settings.seeds.fresh_hours, settings.seeds.stale_hours)
    active = sum(seeds[state] for state in cards.FILTERS["active"])
    caller = Caller(session_id, session.client_pid if session else None)
    jobs = Counter(offer.kind for offer in offers.for_caller(here, caller))
    parts = [
        (settings.nudge.policy == "dice", f"🎲 {dice.next_roll(tally, settings)}"),
        (active, f"🌱 {active}"),
        (jobs["running"], f"⏳ {jobs['running']}"),
        (jobs["result"], f"📬 {jobs['result']} ready (Ctrl-G)"),
        (jobs["failed"], "⚠ a job failed (Ctrl-G)"),
    ]
    return [text for shown, text in parts if shown]
