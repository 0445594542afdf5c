"""Turns a hook's payload into a call on its session, and does what follows the reply."""

import json
from pathlib import Path

from pydantic import ValidationError

from reflectd import config, project, records
from reflectd.claude import events
from reflectd.claude.events import Event
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.hooks import HANDLERS, Call, Send
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.daemon.watcher import Watcher
from reflectd.errors import ReflectdError
from reflectd.processes import MARK
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session


class Router:
    def __init__(self, supervisor: Supervisor, extraction: Extraction, watcher: Watcher) -> None:
        self._supervisor = supervisor
        self._extraction = extraction
        self._watcher = watcher

    def handle(self, payload: bytes, env: Env, send: Send) -> None:
        try:
            self._handle(_parse(payload), env, send)
        finally:
            send("")

    def _handle(self, event: Event, env: Env, send: Send) -> None:
        name = event.hook_event_name
        if name == events.ECHO:
            send(json.dumps({"systemMessage": event.session_id}))
        if name not in HANDLERS or MARK in env:
            return
        with sessions.lock_of(event.session_id):
            try:
                call = _open(event, env, send)
            except ReflectdError as error:
                if name == "SessionStart":
                    send(events.reply(event, to_user=f"reflectd is paused: {error}"))
                raise
            if not call.config.enabled:
                return
            HANDLERS[name](call)
            send("")
            if not call.attended:
                return
            extracts = call.config.rules.auto != "off" and name in ("Stop", "SessionEnd")
            call.session.awaits_extraction |= extracts
            call.session.save(sessions.path_of(event.session_id))
        self._watcher.follow(call.project)
        self._supervisor.offer(call.project, env)
        if extracts and name == "Stop":
            self._extraction.when_idle(call.session, call.project, call.config, env)
        elif extracts:
            self._extraction.now(call.session, call.project, env)


def _parse(payload: bytes) -> Event:
    try:
        # Through text again, which mends the half surrogate pairs in a string that was cut.
        mended = json.dumps(json.loads(payload), ensure_ascii=False).encode(errors="replace")
        return Event.model_validate_json(mended)
    except ValidationError as error:
        raise ReflectdError(f"ignored a hook's payload ({records.first_problem(error)})") from None
    except (ValueError, RecursionError):
        raise ReflectdError("ignored a hook's payload that is not JSON") from None


def _open(event: Event, env: Env, send: Send) -> Call:
    now, path = records.now(), sessions.path_of(event.session_id)
    if path.exists():
        session = Session.load(path)
    else:
        has_a_past = event.source in ("fork", "resume")
        session = Session(id=event.session_id, cwd=event.cwd, seen=now)
        session.counts_from = now if has_a_past else None
    here = project.find(event.cwd, session.cwd)
    if not Path(session.cwd).resolve().is_relative_to(here.root):
        session.cwd = event.cwd
    session.seen, session.ended = now, event.hook_event_name == "SessionEnd"
    session.transcript = event.transcript_path or session.transcript
    session.client_pid = events.client_pid(env)
    return Call(event, session, here, config.load(here), events.is_attended(env), send)
