"""Judging the end of a turn. It is held at most once for each prompt of the user's."""

from datetime import UTC, datetime
from functools import partial

from reflectd.checks import judge
from reflectd.checks.judge import Hit
from reflectd.checks.live import breaches, end_message, memory, outcomes
from reflectd.checks.live.scene import Live
from reflectd.sessions.hook_call import NOTHING, HookCall, Part, merged

_BYTES_AT_AN_END = 24 * 2**20


def reply(call: HookCall, live: Live) -> Part:
    hits = _hits(call, live)
    turn = live.state.turn
    owing = [hit for hit in hits if hit.owed.is_anything]
    has_agents = _has_subagents_at_work(call, live)
    turn.is_put_off = has_agents and not turn.is_held
    if turn.is_interrupted or call.event.background == "agents":
        return breaches.show(live)
    if has_agents or call.event.background == "commands" or turn.running:
        return merged([_tell_of_the_background(live, owing), breaches.show(live)])
    if not (hits or live.state.breaches):
        return Part(when_heard=partial(outcomes.after_a_hold, call, live, []))
    if call.event.continued or not _claim(call, live):
        return _tell(call, live, owing)
    call.is_held = True
    told = end_message.for_agent(live.book, hits, live.state.breaches)
    return Part(told, when_heard=partial(_note_held, call, live, hits))


def _hits(call: HookCall, live: Live) -> list[Hit]:
    book = live.book
    if not book.at_end:
        if book.on_files:
            live.catch_up()
        return []
    answer = call.event.answer.strip()
    live.read(_BYTES_AT_AN_END)

    def has_the_answer() -> bool:
        said = live.held.answer.strip()
        return not answer or (said != "" and answer.endswith(said))

    live.wait_until(has_the_answer)
    has_branches = any(check.definition.branch for check in book.at_end.values())
    branch = live.branch(live.state.turn.top or str(call.project.root)) if has_branches else ""
    state = live.state
    with memory.lock:
        live.held.answer = ""
        verdict = judge.at_end(book, state.debts, state.turn.owes_from, branch, state.shown_at_end)
    return list(verdict.hits.values())


def _has_subagents_at_work(call: HookCall, live: Live) -> bool:
    """Where the host does not say, one of an earlier turn may have ended unseen."""
    if call.event.background is not None:
        return call.event.background == "agents"
    began = datetime.fromtimestamp(max(0, live.state.turn.began[0]), UTC)
    return any(not one.ended and one.started > began for one in call.session.subagents.values())


def _claim(call: HookCall, live: Live) -> bool:
    """Whether the turn has yet to be held. The mark comes first, in case the daemon dies now."""
    turn = live.state.turn
    was_held = turn.is_held
    turn.is_held = True
    if was_held or call.pause:
        return not was_held
    try:
        return live.held.mark_as_held(turn.began)
    except OSError:
        return True


def _note_held(call: HookCall, live: Live, hits: list[Hit]) -> None:
    state = live.state
    with memory.lock:
        state.turn.held_for = [hit.check for hit in hits if hit.owed.is_anything]
        state.shown_at_end += [hit.check for hit in hits if not hit.owed.is_anything]
    outcomes.note(call, "held", [hit.check for hit in hits])
    breaches.note_told(call, live, state.breaches)


def _tell(call: HookCall, live: Live, owing: list[Hit]) -> Part:
    turn = live.state.turn
    lines = [end_message.still_owed(live.book, owing)] if owing and not turn.is_told else []

    def note() -> None:
        turn.is_told |= bool(lines)
        outcomes.after_a_hold(call, live, owing)

    return merged([Part(to_user=lines, when_heard=note), breaches.show(live)])


def _tell_of_the_background(live: Live, owing: list[Hit]) -> Part:
    """A server may run all day, and the user is not to think that turns are held meanwhile."""
    state = live.state
    if not owing or state.is_told_of_background:
        return NOTHING

    def note() -> None:
        state.is_told_of_background = True

    return Part(to_user=[end_message.not_held(live.book, owing)], when_heard=note)
