"""Bans that an inline script broke. The agent and the user are each told once."""

from reflectd.checks.live import end_message, memory, outcomes
from reflectd.checks.live.record import Breach
from reflectd.checks.live.scene import Live
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.store import notices
from reflectd.text import display


def with_a_call(call: HookCall, live: Live) -> Part:
    """That costs no request. No host shows a subagent's line."""
    if not live.book.on_files or call.event.subagent:
        return NOTHING
    if any(pending.has_an_inline_script for pending in live.pending().values()):
        live.read()
    untold = list(live.state.breaches)
    if not untold:
        return NOTHING
    told = end_message.for_agent(live.book, [], untold)

    def note() -> None:
        note_told(call, live, untold)
        if not call.has_user:
            _post(call, untold)

    return Part(told, show(live).to_user, when_heard=note)


def show(live: Live) -> Part:
    """To the user alone. The agent is told with its next call."""
    unshown = [breach for breach in live.state.breaches if not breach.is_shown]

    def note() -> None:
        for breach in unshown:
            breach.is_shown = True

    return Part(to_user=list(map(_line, unshown)), when_heard=note)


def pass_on(call: HookCall, live: Live) -> None:
    """At a session's end. The user's next session shows what nobody has seen."""
    untold = list(live.state.breaches)
    _post(call, untold)
    note_told(call, live, untold)


def _post(call: HookCall, breaches: list[Breach]) -> None:
    for breach in breaches:
        if not (breach.is_shown or call.pause):
            notices.post(call.project, f"in an earlier session, {_line(breach)}")


def _line(breach: Breach) -> str:
    return display.line(f"a script changed {breach.file} against the check {breach.check}")


def note_told(call: HookCall, live: Live, told: list[Breach]) -> None:
    names = list(dict.fromkeys(breach.check for breach in told))
    with memory.lock:
        live.state.breaches = [breach for breach in live.state.breaches if breach not in told]
        for name in names:
            live.state.awaited.pop(name, None)
    outcomes.note(call, "ignored", names)
