"""The end of a turn: the dice, and any word for the user."""

from random import Random

from reflectd.corrections import offers
from reflectd.daemon import on_start, spooling
from reflectd.seeds import mention
from reflectd.sessions import dice, following
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import Call
from reflectd.store import activity, records
from reflectd.text import display, log, prompts


def handle(call: Call) -> None:
    if not call.event.attended or call.event.subagent:
        return
    session = call.session
    edits, touched = following.catch_up(session, call.event.turn), []
    with log.guard("looking for anchored seeds"):
        touched = mention.touched_by(call.project, edits)
    unsaved = []
    with log.guard("catching up with the spool"):
        unsaved = spooling.catch_up(session.id)
    unseen, offered = offers.Offers([], []), []
    with log.guard("looking for proposals and drafts"):
        unseen = offers.unseen(call.context)
        offered = offers.lines(call.context, unseen)
    missed = on_start.missed_rules(call)
    nudged, tally = False, session.tally
    if not call.event.continued:
        nudged, tally = dice.roll(session.tally, call.config, Random())
    rolled = session.model_copy(update={"tally": tally})
    if nudged:
        rolled.nudges, rolled.nudged_at = session.nudges + 1, records.now()
        sessions.save(rolled)  # first, so that a daemon that dies now cannot nudge twice
    nudge = _nudge(call) if nudged else ""
    news = [*call.disk_notice(), *missed, *unsaved, *offered, *map(mention.mention, touched)]
    if call.reply(nudge, news):  # a nudge that nobody heard resets nothing
        call.session = rolled
        spooling.mark_told(session.id, unsaved)
        if nudged:
            activity.note(call.project, "nudge", session.id, amount=len(nudge))
        with log.guard("marking seeds as mentioned"):
            mention.mark_mentioned(call.project, touched)
        if offered:
            with log.guard("marking proposals and drafts as shown"):
                offers.mark_shown(call.context, unseen, call.event.turn, call.event.continued)


def _nudge(call: Call) -> str:
    cause, number = dice.cause(call.session.tally, call.config.dice)
    if call.config.nudge.policy == "every-turn":
        cause = "every-turn"
    logs = ", ".join(call.config.nudge.review_logs)
    line = prompts.render(
        "prompts/nudge", cause=prompts.render(f"prompts/nudge-{cause}", count=number)
    )
    return display.line(
        f"{line} {prompts.render('prompts/review-logs', logs=logs) if logs else ''}"
    )
