"""The parts of a reply that say why nothing is recorded."""

from contextlib import suppress

from reflectd.checks import approvals
from reflectd.config import opting_out, raw
from reflectd.config.pausing import Pause
from reflectd.hosts.events import Event
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part


def tell_why(call: HookCall) -> Part:
    pause = call.pause
    if pause is None or not call.has_user:
        return NOTHING
    if pause.kind == "mistake":
        goes_on = ", and your checks and rules go on" if pause.settings else ""
        return once.in_session(call.session.id, f"recording is paused{goes_on}: {pause.cause}")
    if pause.kind == "opt-out" and _anything_stays(call):
        return once.ever([opting_out.notice(pause.cause)], about=call.project.id)
    return NOTHING


def refuse_command(call: HookCall) -> Part:
    """Or it would go on to the model."""
    if call.pause is None:
        return NOTHING
    return Part(to_user=[_refusal(call.pause)], verdict="stop", refused=True)


def forget_session(call: HookCall) -> Part:
    once.forget(call.session.id)
    return NOTHING


def mark_visit(event: Event, pause: Pause | None) -> None:
    if event.subagent:
        return
    mark = opting_out.visit_mark(event.session)
    with suppress(OSError):
        if pause and pause.kind == "visit" and event.kind != "end":
            mark.touch(0o600)
        else:
            mark.unlink()


def _anything_stays(call: HookCall) -> bool:
    return bool(call.has_rules or approvals.ids(call.project) or approvals.ids(None))


def _refusal(pause: Pause) -> str:
    if pause.kind == "mistake":
        return f"reflectd is paused: {pause.cause}"
    if pause.kind == "opt-out":
        way_out = "; its commands work in a terminal" if pause.cause == raw.PROJECT_FILE else ""
        return f"reflectd is switched off here, by {pause.cause}{way_out}"
    return f"reflectd is kept out: {pause.cause}"
