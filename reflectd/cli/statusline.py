"""`reflectd statusline`."""

import json
import os
import re
import select
import sys
import time
from collections import Counter
from contextlib import suppress

import click

from reflectd import hosts
from reflectd.checks import approvals
from reflectd.cli import common
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.corrections import inbox
from reflectd.jobs import offers
from reflectd.seeds.freshness import freshness
from reflectd.sessions import dice
from reflectd.sessions import record as sessions
from reflectd.sessions.caller import Caller
from reflectd.store import disk, projects
from reflectd.system.errors import ReflectdError

_PATIENCE_SECONDS = 0.5


@click.command()
@common.json_option
def statusline(as_json: bool) -> None:
    """Print a short status for Claude Code's status line.

    The session's JSON comes on standard input.
    """
    session_id = ""
    cwd = "."
    with suppress(ValueError, AttributeError, RecursionError):
        given = {} if sys.stdin.isatty() else json.loads(_given())
        session_id = str(given.get("session_id", ""))
        cwd = str(given.get("cwd", "."))
    try:
        line = "  ".join(_parts(session_id, cwd))
    except (ReflectdError, OSError, ValueError):
        line = "⚠ reflectd doctor"
    common.report(as_json, {"line": line}, line)


def _given() -> bytes:
    """Whoever starts this may send nothing, and may never close its input."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    content = b""
    while not _is_whole(content) and (left := give_up - time.monotonic()) > 0:
        is_ready, _, _ = select.select([sys.stdin], [], [], left)
        more = os.read(sys.stdin.fileno(), 2**20) if is_ready else b""
        if not more:
            break
        content += more
    return content


def _is_whole(content: bytes) -> bool:
    with suppress(ValueError):
        json.loads(content)
        return True
    return False


def _parts(session_id: str, cwd: str) -> list[str]:
    session = sessions.load(session_id) if re.fullmatch(r"[\w.-]+", session_id) else None
    began = session.cwd if session else sessions.started_in(hosts.DEFAULT, session_id)
    if opting_out.is_excluded(began or cwd):
        return []
    here = projects.find(cwd, began)
    settings = load_config(here)
    if not settings.enabled:
        return []
    tally = session.tally if session else dice.Tally()
    active = sum(freshness(seed, settings.seeds) != "stale" for seed in inbox.unarchived(here))
    checks = len(approvals.ids(here) + approvals.ids(None))
    caller = Caller(session_id, session.client_pid if session else None)
    jobs = Counter(offer.kind for offer in offers.for_caller(here, caller))
    parts = [
        (settings.nudge.policy == "dice", f"🎲 {dice.next_roll(tally, settings)}"),
        (active, f"🌱 {active}"),
        (checks, f"🚧 {checks}"),
        (jobs["running"], f"⏳ {jobs['running']}"),
        (jobs["result"], f"📬 {jobs['result']} ready (Ctrl-G)"),
        (jobs["failed"], "⚠ a job failed (Ctrl-G)"),
        (disk.problem(), "⚠ not saving (reflectd status)"),
    ]
    return [text for shown, text in parts if shown]
