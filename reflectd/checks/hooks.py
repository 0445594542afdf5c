"""The parts of a reply that judge a call or a turn's end, or tell of checks that have changed."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd import hook
from reflectd.checks import announce, enforced
from reflectd.checks.book import Book
from reflectd.checks.live import breaches, calls, ends, memory, outcomes, stop_message
from reflectd.checks.live.scene import Live
from reflectd.conversation.entries import Entry
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part, merged
from reflectd.store import notices
from reflectd.system import files
from reflectd.text import failures

_UNCHECKED = "a subagent's call went through unchecked; `reflectd status` says why"


def judge(call: HookCall) -> Part:
    """Whatever goes wrong here, the tool call goes through, and the user is told."""
    tool_call = call.event.call
    if tool_call is None:
        return NOTHING
    try:
        book = enforced.book(call.project)
        return _on_call(call, tool_call, _live(call, book)) if book else NOTHING
    except Exception as error:
        return _unjudged(call, "this call went through", failures.explain(error))


def hold_turn(call: HookCall) -> Part:
    try:
        book = enforced.book(call.project)
        if book is None:
            return Part(afterwards=partial(_mark_end_checks, call, None))
        live = _live(call, book)
        part = ends.reply(call, live)
    except Exception as error:
        return _unjudged(call, "this turn's end went", failures.explain(error))

    def finish() -> None:
        if not (call.is_held or call.event.background == "agents"):
            outcomes.of_the_rest(call, live)
        live.finish(may_store=call.pause is None)
        _mark_end_checks(call, book)

    return part._replace(afterwards=finish)


def load_ahead(call: HookCall) -> Part:
    """Loads the checks and reads a resumed session's past, so that no tool call waits."""
    if call.event.source == "compact" and enforced.book(call.project):
        memory.of_session(call.project, call.session.id).state.reminded = []

    def load() -> None:
        book = enforced.book(call.project)
        _mark_end_checks(call, book)
        if book:
            live = _live(call, book)
            memory.prune_worktrees(live.held.worktrees)
            live.finish()
        memory.prune_sessions(call.project)

    return Part(afterwards=load if call.event.attended else None)


def close_session(call: HookCall) -> Part:
    """What its last calls paid or left owed holds for the next session in that worktree."""

    def close() -> None:
        if book := enforced.book(call.project):
            live = _live(call, book)
            if book.follows_transcripts:
                live.catch_up()
            with memory.lock:
                live.held.worktrees.close(call.session.id)
            outcomes.of_the_rest(call, live)
            breaches.pass_on(call, live)
            live.finish()

    return Part(afterwards=close)


def announce_changes(call: HookCall) -> Part:
    if call.event.attended:
        announce.post_news(call.project)
    return NOTHING


def switched_off(call: HookCall) -> Part:
    told = announce.switched_off_by_agents(call.project) if call.event.attended else {}

    def note() -> None:
        for mark in told:
            mark.unlink(missing_ok=True)

    return Part(to_user=list(told.values()), when_heard=note)


def unchecked_subagent(call: HookCall) -> Part:
    mark = _hooks_mark(call.session.id, hook.UNTOLD)
    if not mark.exists():
        return NOTHING
    return Part(to_user=[_UNCHECKED], when_heard=mark.unlink)


def _live(call: HookCall, book: Book) -> Live:
    return Live(book, call.project, call.host, call.session.id, call.session.transcript)


def _on_call(call: HookCall, tool_call: Entry, live: Live) -> Part:
    """Nothing is saved before the reply."""
    can_ask = call.event.attended and call.host.call_hook.can_ask
    with live.held.judging:
        ruling = calls.rule(live, tool_call, can_ask=can_ask)
        # With "ask", the user would be shown what is meant for the agent.
        broken = NOTHING if ruling.action == "ask" else breaches.with_a_call(call, live)
        calls.note_told(live, ruling)
        if ruling.action == "stop":
            calls.note_stopped(live, ruling)
        else:
            calls.note_let_through(live, tool_call, ruling)
    part = stop_message.reply(live.book, ruling)

    def finish() -> None:
        if ruling.action == "stop" and call.heard is None:  # the hook gave up, so the call ran
            calls.note_let_through(live, tool_call, ruling)
        live.finish(may_store=call.pause is None)
        if ruling.action == "waive" and not (call.has_user or call.pause):
            notices.post(call.project, f"while you were not watching, {part.to_user[0]}")

    count = partial(outcomes.of_a_call, call, live, ruling)
    return merged([broken, part._replace(when_heard=count)])._replace(afterwards=finish)


def _unjudged(call: HookCall, what: str, cause: str) -> Part:
    project = call.project if call.project.data.exists() else None
    enforced.note_failure(project, cause)
    if not call.event.subagent:
        return once.in_session(call.session.id, f"{what} unchecked: {cause}")
    with suppress(OSError):  # no host shows a subagent's line, so the turn's end tells
        files.write(_hooks_mark(call.session.id, hook.UNTOLD), "")
    return NOTHING


def _mark_end_checks(call: HookCall, book: Book | None) -> None:
    """By this the hook knows to wait for a starting daemon, and to say so if none answers."""
    mark = _hooks_mark(call.session.id, hook.HAS_END_CHECKS)
    with suppress(OSError):
        if not (book and book.at_end):
            mark.unlink()
        elif not (call.pause or mark.exists()):
            files.write(mark, "")


def _hooks_mark(session: str, ending: bytes) -> Path:
    told = hook.data_folder() + hook.told_mark(session.encode())
    return Path(os.fsdecode(told + ending))
