"""Counting what came of each time that a check fired, for `report`.

A call that is stopped again and again has one outcome. A reminder has none that can be seen.
"""

from collections.abc import Iterable
from functools import partial

from reflectd.checks import debts
from reflectd.checks.judge import Hit
from reflectd.checks.live import memory
from reflectd.checks.live.calls import STOPS_BEFORE_A_WAY_OUT, Ruling
from reflectd.checks.live.scene import Live
from reflectd.sessions.hook_call import HookCall
from reflectd.store import activity


def note(call: HookCall, what: activity.What, checks: Iterable[str]) -> None:
    if call.pause:
        return
    call_id = call.event.call.call_id if call.event.call else ""
    for name in checks:
        activity.note(call.project, what, call.session.id, name, call=call_id)


def of_a_call(call: HookCall, live: Live, ruling: Ruling) -> None:
    verdict = ruling.verdict
    names = [hit.check for hit in ruling.hits]
    note(call, "reminded", [hit.check for hit in ruling.reminders])
    if ruling.action == "stop":
        note(call, "stopped", names)
        _await(call, live, ruling)
    elif ruling.action == "ask":
        note(call, "asked", names)
        _take(live, names)
    else:
        note(call, "ignored", _take(live, [*names, *verdict.excused]))
        paid = (name for name in verdict.covered if live.book.checks[name].definition.has_needs)
        note(call, "followed", _take(live, paid))


def _await(call: HookCall, live: Live, ruling: Ruling) -> None:
    asks = [hit for hit in ruling.hits if not live.book.checks[hit.check].definition.remind]
    if ruling.stops > STOPS_BEFORE_A_WAY_OUT:
        note(call, "ignored", _take(live, [hit.check for hit in asks]))
        return
    with memory.lock:
        live.state.awaited |= {hit.check: hit.top for hit in asks}


def of_the_rest(call: HookCall, live: Live) -> None:
    """The agent has stopped. It has kept off what is banned, and may have paid what it owed."""
    for name, top in list(live.state.awaited.items()):
        check = live.book.checks.get(name)
        if _take(live, [name]) and check:
            is_owed = False
            if check.definition.has_needs:
                owed = debts.owed(check, partial(live.latest, top), live.last_run(name, top))
                is_owed = owed.is_anything
            note(call, "ignored" if is_owed else "followed", [name])


def after_a_hold(call: HookCall, live: Live, owing: list[Hit]) -> None:
    turn = live.state.turn
    left = {hit.check for hit in owing}
    note(call, "ignored", [name for name in turn.held_for if name in left])
    note(call, "followed", [name for name in turn.held_for if name not in left])
    turn.held_for = []


def _take(live: Live, checks: Iterable[str]) -> list[str]:
    """Those that were awaited, which they now are no longer."""
    with memory.lock:
        return [name for name in checks if live.state.awaited.pop(name, None) is not None]
