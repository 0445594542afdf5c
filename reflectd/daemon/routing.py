"""Turns a hook's payload into a call on its session, and does what follows the reply."""

import json
import re

from reflectd import hosts
from reflectd.config import loading, opting_out, pausing
from reflectd.config.pausing import Pause
from reflectd.daemon import on_call, paused
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.hooks import HANDLERS
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.watcher import Watcher
from reflectd.hosts import Host
from reflectd.hosts.events import Event, Reply
from reflectd.sessions import doubts, hook_call, once
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import Send
from reflectd.system.errors import ReflectdError
from reflectd.system.processes import MARK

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
        name = event.kind
        if name == "echo":
            send(json.dumps({"systemMessage": event.session}))
        if MARK in env or not (name == "call" or name in HANDLERS):
            return None
        began = hook_call.began_in(event)
        try:
            pause = pausing.for_session(began, event.cwd)
        except opting_out.Excluded as error:
            return _decline(event, send, f"is kept out: {error}")
        if name == "call":
            return on_call.handle(event, began, pause, send)
        paused.mark_visit(event, pause)
        with sessions.lock_of(event.session):
            if pause:
                return paused.handle(event, began, pause, env, send)
            try:
                has_rules = paused.has_its_rules(event.session)
                call = hook_call.open_for(event, began, env, send, has_rules=has_rules)
            except ReflectdError as error:  # such as a record of the session that does not parse
                pause = Pause("mistake", str(error), loading.last_valid())
                paused.handle(event, began, pause, env, send)
                raise
            once.forget(event.session)
            HANDLERS[name](call)
            send("")
            if not event.attended or name == "file-changed":
                return None
            extracts = call.config.rules.auto != "off" and name in ("stop", "end")
            call.session.awaits_extraction |= extracts
            sessions.save(call.session)
        if name == "start":
            on_call.after_start(call)
        self._watcher.follow(call.project)
        self._supervisor.offer(call.project, env, event.host)
        self._extraction.offer(call.project, env, event.host)
        if extracts and name == "stop":
            self._extraction.when_idle(call.session, call.project, call.config, env)
        elif extracts:
            self._extraction.now(call.session, call.project, env)
        return None


def _decline(event: Event, send: Send, why: str) -> None:
    if event.kind == "command":  # or it would go on to the model
        reply = Reply(to_user=f"reflectd {why}", verdict="stop")
        send(hosts.named(event.host).events.render(event, reply))
    elif not opting_out.is_off_everywhere() and (doubted := doubts.at(event)):
        # A typo in projects.only may be what keeps reflectd out.
        paused.tell(event, Reply(), doubted, send)


def _parse(host: Host, payload: bytes, env: Env) -> Event | None:
    try:
        event = host.events.parse(json.loads(payload), env)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ReflectdError("ignored a hook's payload that is not an event in JSON") from None
    if event and not (_SESSION_ID.fullmatch(event.session) and event.cwd):
        raise ReflectdError("ignored a hook's payload that lacks a proper session_id or cwd")
    return event
