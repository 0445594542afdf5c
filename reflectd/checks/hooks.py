"""The parts of a reply that judge a tool call, or tell of checks that have changed or failed."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd import hook
from reflectd.checks import announce, catalog, enforced, session_state, stop_message
from reflectd.checks.judge import Judge, Verdict
from reflectd.checks.live import Live
from reflectd.conversation.entries import Entry
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.store import activity
from reflectd.system import files
from reflectd.text import failures

_UNCHECKED = "a subagent's call went through unchecked; `reflectd status` says why"


def judge(call: HookCall) -> Part:
    """Whatever goes wrong here, the tool call goes through, and the user is told."""
    tool_call = call.event.call
    if tool_call is None or tool_call.action not in ("shell", "edit"):
        return NOTHING
    try:
        checks = enforced.judge(call.project)
        return _verdict(call, tool_call, checks) if checks else NOTHING
    except Exception as error:
        return _unjudged(call, failures.explain(error))


def load_ahead(call: HookCall) -> Part:
    """Loads the checks and reads a resumed session's past, so that no tool call waits."""

    def load() -> None:
        if checks := enforced.judge(call.project):
            _live(call, checks).finish()
        session_state.prune(call.project)

    return Part(afterwards=load if call.event.attended else None)


def announce_changes(call: HookCall) -> Part:
    if call.event.attended:
        announce.post_news(call.project)
    return NOTHING


def missing_hook(call: HookCall) -> Part:
    if not call.event.attended:
        return NOTHING
    checks = catalog.listed(call.project)
    return Part(to_user=announce.missing_hook(call.project, checks, call.host, call.env))


def unchecked_subagent(call: HookCall) -> Part:
    mark = _untold_mark(call.session.id)
    if not mark.exists():
        return NOTHING
    return Part(to_user=[_UNCHECKED], when_heard=mark.unlink)


def _live(call: HookCall, checks: Judge) -> Live:
    return Live(checks, call.project, call.host, call.session.id, call.session.transcript)


def _verdict(call: HookCall, tool_call: Entry, checks: Judge) -> Part:
    """Nothing is saved before the reply."""
    live = _live(call, checks)
    verdict, stops = live.verdict(tool_call)
    part = stop_message.reply(call.event, checks, verdict, stops)
    live.record(tool_call, verdict, goes_on=part.verdict != "stop")

    def finish() -> None:
        if part.verdict == "stop" and not call.heard:  # the hook gave up, and so the call ran
            live.record(tool_call, verdict, goes_on=True)
        live.finish(may_store=call.pause is None)

    count = partial(_count, call, tool_call, verdict, part)
    return part._replace(when_heard=None if call.pause else count, afterwards=finish)


def _count(call: HookCall, tool_call: Entry, verdict: Verdict, part: Part) -> None:
    what: activity.What = "asked" if part.verdict == "ask" else "stopped"
    for name in verdict.hits:
        activity.note(call.project, what, call.session.id, name, call=tool_call.call_id)


def _unjudged(call: HookCall, cause: str) -> Part:
    project = call.project if call.project.data.exists() else None
    enforced.note_failure(project, cause)
    if not call.event.subagent:
        return once.in_session(call.session.id, f"this call went through unchecked: {cause}")
    with suppress(OSError):  # no host shows a subagent's line, so the turn's end tells
        files.write(_untold_mark(call.session.id), "")
    return NOTHING


def _untold_mark(session: str) -> Path:
    told = hook.data_folder() + hook.told_mark(session.encode())
    return Path(os.fsdecode(told + hook.UNTOLD))
