"""Turns a hook's payload into a call on its session, and does what follows the reply."""

import json
import re

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.daemon import hook_call, on_call
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.hook_call import Send
from reflectd.daemon.hooks import HANDLERS
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.watcher import Watcher
from reflectd.hosts import Host
from reflectd.hosts.events import Event, Reply
from reflectd.sessions import record as sessions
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
        if name == "call" and MARK not in env:
            return on_call.handle(event, send)
        if name not in HANDLERS or MARK in env:
            return None
        with sessions.lock_of(event.session):
            try:
                call = hook_call.open_for(event, env, send)
            except opting_out.Excluded as error:
                return _decline(event, send, f"is kept out: {error}")
            except ReflectdError as error:
                _decline(
                    event, send, f"is paused, private rules and checks too: {error}", at_start=True
                )
                raise
            if not call.config.enabled:
                return _decline(event, send, "is switched off here")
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


def _decline(event: Event, send: Send, why: str, *, at_start: bool = False) -> None:
    """A slash command that was let through would go on to the model."""
    events = hosts.named(event.host).events
    # What the host was granted at install holds here too, so its guard must.
    if event.kind == "start" and (lines := events.prepare(event)):
        send(events.render(event, Reply(to_user=f"reflectd: {'; '.join(lines)}")))
    elif event.kind == "command" or (at_start and event.kind == "start"):
        reply = Reply(to_user=f"reflectd {why}", verdict="stop" if event.command else None)
        send(events.render(event, reply))


def _parse(host: Host, payload: bytes, env: Env) -> Event | None:
    try:
        event = host.events.parse(json.loads(payload), env)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ReflectdError("ignored a hook's payload that is not an event in JSON") from None
    if event and not (_SESSION_ID.fullmatch(event.session) and event.cwd):
        raise ReflectdError("ignored a hook's payload that lacks a proper session_id or cwd")
    return event
