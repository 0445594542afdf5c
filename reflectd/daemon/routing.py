"""Turns a hook's payload into a call on its session, and does what follows the reply."""

import json
import re
from functools import partial

from reflectd.config import loading, pausing
from reflectd.config.pausing import Pause
from reflectd.daemon import events, looking, paused
from reflectd.daemon.events import Send
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.watcher import Watcher
from reflectd.hosts import Host, echo
from reflectd.hosts.events import Event
from reflectd.sessions import once, opening
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import HookCall
from reflectd.system.errors import ReflectdError
from reflectd.system.processes import MARK
from reflectd.text import log

_SESSION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,127}")  # it names a file


class Router:
    def __init__(self, supervisor: Supervisor, extraction: Extraction, watcher: Watcher) -> None:
        self._supervisor = supervisor
        self._extraction = extraction
        self._watcher = watcher

    def handle(self, host: Host, payload: bytes, env: Env, send: Send) -> None:
        try:
            if event := _parse(host, payload, env):
                self._handle(event, env, send)
        finally:
            send("")

    def _handle(self, event: Event, env: Env, send: Send) -> None:
        if event.kind == "echo":
            send(json.dumps({"systemMessage": event.session}))
        if event.kind == "look" and MARK not in env:
            send(looking.answer(self._supervisor, event, env))
        if MARK in env or event.kind not in events.RECORDED:
            return
        began = opening.began_in(event)
        pause = pausing.for_session(began, event.cwd)
        if event.kind == "call":
            events.finish(events.reply(opening.for_tool_call(event, began, env, pause), send))
            return
        paused.mark_visit(event, pause)
        with sessions.lock_of(event.session):
            call = _open(event, began, env, pause)
            call.start_job = partial(self._supervisor.accept, env=env)
            parts = events.reply(call, send)
            is_recorded = event.attended and not call.pause and event.kind != "file-changed"
            if is_recorded:
                call.session.awaits_extraction |= _may_extract(call)
                sessions.save(call.session)
        if is_recorded:
            self._follow_up(call)
        looking.follow_move(self._supervisor, event)
        events.finish(parts)

    def _follow_up(self, call: HookCall) -> None:
        self._watcher.follow(call.project)
        self._supervisor.offer(call.project, call.env, call.event.host)
        self._extraction.offer(call.project, call.env, call.event.host)
        if not _may_extract(call):
            return
        if call.event.kind == "stop":
            self._extraction.when_idle(call.session, call.project, call.config, call.env)
        else:
            self._extraction.now(call.session, call.project, call.env)


def _open(event: Event, began: str, env: Env, pause: Pause | None) -> HookCall:
    if pause:
        return opening.paused(event, began, env, pause)
    try:
        call = opening.recorded(event, began, env)
    except ReflectdError as error:  # such as a record of the session that does not parse
        log.note(f"opening a session: {error}")
        return opening.paused(event, began, env, Pause("mistake", str(error), loading.last_valid()))
    once.forget(event.session)
    return call


def _may_extract(call: HookCall) -> bool:
    return call.event.kind in ("stop", "end") and call.config.rules.auto != "off"


def _parse(host: Host, payload: bytes, env: Env) -> Event | None:
    try:
        sent = json.loads(payload)
        event = echo.parse(host.name, sent) or host.events.parse(sent, env)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ReflectdError("ignored a hook's payload that is not an event in JSON") from None
    if event and not (_SESSION_ID.fullmatch(event.session) and event.cwd):
        raise ReflectdError("ignored a hook's payload that lacks a proper session_id or cwd")
    return event
