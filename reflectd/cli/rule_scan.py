"""`reflectd rule scan`."""

from datetime import date
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from reflectd.cli import common, scan_finds, waiting
from reflectd.extraction import offer_memories, scan_offers, survey
from reflectd.extraction import scan as scanning
from reflectd.extraction.scan import Plan
from reflectd.extraction.survey import Surveyed
from reflectd.hosts import transcripts
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_ROUGHEST = 8


@click.command()
@click.option(
    "--limit", type=click.IntRange(1), help="Read only this many sessions, roughest first."
)
@common.yes_option
@common.json_option
def scan(limit: int | None, yes: bool, as_json: bool) -> None:
    """Find what you keep asking for in this project's past sessions.

    It shows the friction and the cost first, and calls no model before a yes.
    """
    context = Context.here()
    unreadable: dict[Path, str] = {}
    sessions = survey.of_project(context.project, unreadable)
    for line in transcripts.name_unreadable(unreadable):
        common.note(line)
    planned = scanning.plan(context, sessions, limit)
    if not as_json:
        _show_friction(sessions)
    spent = 0.0
    agreed = False
    if planned.requests:
        (common.note if as_json else common.say)(_cost(planned))
        if agreed := yes or _agrees():
            spent = _read(context, planned)
    finds = scan_offers.gather(context, sessions)
    memories = [found.proposal for found in offer_memories.offer(context) if found.proposal]
    if as_json:
        return common.emit(
            {
                "sessions": [
                    {"transcript": str(s.path), "turns": s.tally.turns, "steers": s.tally.steers}
                    for s in sessions
                ],
                "requests": len(planned.requests),
                "estimate_usd": planned.stated_usd,
                "spent_usd": spent,
                **scan_finds.fields(context, finds),
                "memories": [{"text": seed.title, "seed": seed.id} for seed in memories],
            }
        )
    ask = common.is_attended() and not yes
    if agreed:
        common.say(f"Spent {display.dollars(spent)}.")
    if agreed or (sessions and not planned.requests):
        scan_finds.show(context, finds, ask=ask)
    return scan_finds.show_memories(context, memories, ask=ask)


def _cost(planned: Plan) -> str:
    sessions = display.count(planned.unread, "session")
    requests = display.count(len(planned.requests), "request")
    dollars = display.dollars(planned.stated_usd)
    return f"Having {planned.model} read {sessions} costs at most {dollars}, in {requests}."


def _agrees() -> bool:
    try:
        return click.confirm("Go on?", err=True)
    except click.Abort:
        common.note("\nNo model was called. Pass --yes to go on.")
        return False


def _show_friction(sessions: list[Surveyed]) -> None:
    rough = [session for session in sessions if session.tally.steers]
    steers = display.count(sum(session.tally.steers for session in rough), "time")
    past = display.count(len(sessions), "past session")
    friction = f"you stopped the agent {steers}, in {len(rough)} of them"
    common.say(f"{past}; {friction if rough else 'no interrupts or rejected calls'}.")
    rows = [
        (
            display.session(s.excerpt.session),
            date.fromtimestamp(s.path.stat().st_mtime),
            s.tally.turns,
            s.tally.steers,
            display.line(s.lines[0].text if s.lines else "", 60),
        )
        for s in rough[:_ROUGHEST]
    ]
    if rows:
        common.say()
        common.table(("session", "date", "turns", "steers", "began with"), rows)
        common.say()


def _read(context: Context, planned: Plan) -> float:
    shown = track(planned.requests, "Reading", console=Console(stderr=True), transient=True)
    try:
        wait = partial(waiting.until_over, quietly=True)
        reading = scanning.read(context, shown, planned.stated_usd, wait)
    except ReflectdError as error:
        raise ReflectdError(f"{error}. A new scan goes on from here") from None
    if not reading.is_complete:
        common.note("Stopped to stay within the stated cost. Run it again to go on.")
    return reading.spent_usd
