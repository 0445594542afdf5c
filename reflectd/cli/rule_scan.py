"""`reflectd rule scan`."""

from datetime import date
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from reflectd import hosts
from reflectd.checks import describe_moves
from reflectd.cli import common, waiting
from reflectd.corrections import accept as accepting
from reflectd.corrections.record import Proposal
from reflectd.extraction import offer_memories, scan_themes
from reflectd.extraction import scan as scanning
from reflectd.extraction.scan import Surveyed
from reflectd.hosts import transcripts
from reflectd.rules import recur, remember
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact

_ROUGHEST = 8


@click.command()
@click.option(
    "--limit", type=click.IntRange(1), help="Read only this many sessions, roughest first."
)
@common.yes_option
@common.json_option
def scan(limit: int | None, yes: bool, as_json: bool) -> None:
    """Find what you keep saying in this project's past sessions.

    It shows the friction and the cost first, and calls no model before a yes.
    """
    context = Context.here()
    unreadable: dict[Path, str] = {}
    sessions = scanning.survey(context, unreadable)
    for line in transcripts.name_unreadable(unreadable):
        common.note(line)
    unread, stated = scanning.unread(sessions, limit)
    if not as_json:
        _show_friction(sessions)
    spent = 0.0
    agreed = False
    if unread:
        counted = display.count(len(unread), "session")
        model = unread[0].model
        tell = common.note if as_json else common.say
        tell(f"Having {model} read {counted} costs at most {display.dollars(stated)}.")
        if agreed := yes or _agrees():
            spent = _read(context, unread, stated)
    offers, held_back = scan_themes.offer_strongest(context)
    memories = [found.proposal for found in offer_memories.offer(context) if found.proposal]
    if as_json:
        return common.emit(
            {
                "sessions": [
                    {"transcript": str(s.path), "turns": s.tally.turns, "steers": s.tally.steers}
                    for s in sessions
                ],
                "estimate_usd": stated,
                "spent_usd": spent,
                "offers": [
                    {"text": t.text, "sessions": len(t.sightings), "seed": s.id} for t, s in offers
                ],
                "memories": [{"text": seed.title, "seed": seed.id} for seed in memories],
            }
        )
    ask = common.is_attended() and not yes
    if agreed:
        common.say(f"Spent {display.dollars(spent)}.")
    if agreed or (sessions and not unread):
        _show_offers(context, offers, ask=ask)
        if held_back:
            common.say(f"\nAnother scan offers more of the {held_back} left, at no cost.")
    for seed in memories:
        common.say(f"\n{seed.title} (from {hosts.named(seed.origin.host).title}'s memory)")
        _settle(context, seed, ask=ask)
    return None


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
            display.session(transcripts.session_of(s.path)),
            date.fromtimestamp(s.path.stat().st_mtime),
            s.tally.turns,
            s.tally.steers,
            display.line(redact(s.opening), 60),
        )
        for s in rough[:_ROUGHEST]
    ]
    if rows:
        common.say()
        common.table(("session", "date", "turns", "steers", "began with"), rows)
        common.say()


def _read(context: Context, sessions: list[Surveyed], stated: float) -> float:
    shown = track(sessions, "Reading", console=Console(stderr=True), transient=True)
    try:
        reading = scanning.read(context, shown, stated, partial(waiting.until_over, quietly=True))
    except ReflectdError as error:
        raise ReflectdError(f"{error}. A new scan goes on from here") from None
    if not reading.is_complete:
        common.note("Stopped to stay within the stated cost. Run it again to go on.")
    return reading.spent_usd


def _show_offers(context: Context, offers: list[scan_themes.Offer], *, ask: bool) -> None:
    rules = remember.rules_of(context)
    for one in rules.everything:
        if recurrences := rules.history(one).recurrences:
            sessions = display.count(len(recurrences), "session")
            common.say(f"Already a rule, corrected in {sessions}: {one.text}")
    if not offers:
        common.say("Nothing new came up.")
    for theme, seed in offers:
        common.say(f"\n{theme.text} ({display.count(len(theme.sightings), 'session')})")
        common.say(recur.evidence(theme.sightings[:3]))
        _settle(context, seed, ask=ask)


def _settle(context: Context, proposal: Proposal, *, ask: bool) -> None:
    if ask and click.confirm("Make it a rule?", err=True):
        common.say("\n".join(describe_moves.remembered(accepting.accept(context, proposal))))
    else:
        common.say(f"It waits in Ctrl-G, or: reflectd rule accept {proposal.id}")
