"""A session's own parts of a reply: the nudge, and the news that belongs to no one feature."""

from contextlib import suppress
from functools import partial
from random import Random

from reflectd.config import exclusions, opting_out
from reflectd.conversation import questions
from reflectd.sessions import dice, following, once
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.store import activity, disk, notices, records
from reflectd.system.errors import ReflectdError
from reflectd.text import display, prompts

_told_of_the_disk: set[str] = set()


def prepare_host(call: HookCall) -> Part:
    return Part(to_user=call.host.events.prepare(call.event))


def count_start(call: HookCall) -> Part:
    def note() -> None:
        if call.heard is not None and call.event.attended:
            activity.note(call.project, "session", call.session.id, amount=len(call.heard))

    return Part(when_heard=note)


def waiting_notices(call: HookCall) -> Part:
    if not call.event.attended:
        return NOTHING
    waiting = notices.waiting(call.project)
    return Part(to_user=waiting, when_heard=partial(notices.shown, call.project, waiting))


def doubtful_exclusions(call: HookCall) -> Part:
    """A typo in projects.only may be what keeps reflectd out, so this is told there too."""
    with suppress(ReflectdError, OSError):  # a broken config has a line of its own
        named = opting_out.named_folders()
        if call.has_user and not opting_out.is_off_everywhere():
            return once.ever(exclusions.mistakes(named))
    return NOTHING


def full_disk(call: HookCall) -> Part:
    """Once a session, for as long as the trouble lasts."""
    session = call.session.id
    if not (disk.looks_unwritable() or sessions.is_unsaved(session)):
        _told_of_the_disk.discard(session)
        return NOTHING
    problem = disk.problem()
    if not problem:
        _told_of_the_disk.clear()
    elif call.event.attended and session not in _told_of_the_disk:
        return Part(to_user=[problem], when_heard=partial(_told_of_the_disk.add, session))
    return NOTHING


def open_subagent(call: HookCall) -> Part:
    call.session.open_subagent(call.event.subagent, call.event.subagent_type, records.now())
    return NOTHING


def close_subagent(call: HookCall) -> Part:
    """Any reply would replace the subagent's report. A compaction comes here too, with no entry."""
    if subagent := call.session.subagents.get(call.event.subagent):
        subagent.ended = records.now()
    return NOTHING


def read_turn(call: HookCall) -> Part:
    call.edits = following.catch_up(call.session, call.event.turn)
    return NOTHING


def nudge(call: HookCall) -> Part:
    """A nudge that nobody heard resets nothing. Where a check holds the turn, the roll waits."""
    if call.event.continued or call.is_held:
        return NOTHING
    session = call.session
    asked = questions.ends_in_one(call.event.answer)
    is_due, tally = dice.roll(session.tally, call.config, Random(), asked=asked)
    changes: dict[str, object] = {"tally": tally}
    text = ""
    if is_due:
        text = _nudge_text(call)
        changes |= {"nudges": session.nudges + 1, "nudged_at": records.now()}
        # Saved first, so that a daemon that dies now cannot nudge twice.
        sessions.save(session.model_copy(update=changes))

    def note() -> None:
        call.session = call.session.model_copy(update=changes)
        if is_due:
            activity.note(call.project, "nudge", session.id, amount=len(text))

    return Part(text, when_heard=note)


def _nudge_text(call: HookCall) -> str:
    cause, number = dice.cause(call.session.tally, call.config.dice)
    if call.config.nudge.policy == "every-turn":
        cause = "every-turn"
    why = prompts.render(f"prompts/nudge-{cause}", count=number)
    text = prompts.render("prompts/nudge", cause=why)
    if call.config.nudge.finds == "plant":
        text += " " + prompts.render("prompts/nudge-plant")
    if logs := call.config.nudge.review_logs:
        text += " " + prompts.render("prompts/review-logs", logs=", ".join(logs))
    return display.line(text)
