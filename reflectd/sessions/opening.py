"""Finding the session and the project that a hook's event belongs to."""

from reflectd.config.pausing import Pause
from reflectd.hosts.events import Event
from reflectd.sessions import mod
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import HookCall
from reflectd.sessions.record import Session
from reflectd.store import projects, records

_unrecorded: dict[str, Session] = {}
"""Those that started during a pause. They live in memory only."""


def began_in(event: Event) -> str:
    if event.started_in:
        return event.started_in
    known = sessions.peek(event.session)
    return known.cwd if known else event.cwd


def recorded(event: Event, began: str, env: dict[str, str]) -> HookCall:
    session = sessions.load(event.session) or _first_record(event)
    here = projects.find(event.cwd, began)
    home = here if event.cwd == began else projects.find(began)
    session.cwd = began if home.root == here.root else str(here.root)
    session.seen = records.now()
    session.ended = event.kind == "end"
    session.transcript = event.transcript or session.transcript
    session.client_pid = event.client_pid
    session.has_mod = mod.runs_in(event.client_pid)
    return HookCall(event, session, here, env)


def paused(event: Event, began: str, env: dict[str, str], pause: Pause) -> HookCall:
    session = _unrecorded.get(event.session) or _blank(event, began)
    if event.kind == "start" and pause.settings:
        _unrecorded[event.session] = session
    elif event.kind == "end":
        _unrecorded.pop(event.session, None)
    return HookCall(event, session, projects.peek(began), env, pause)


def for_tool_call(event: Event, began: str, env: dict[str, str], pause: Pause | None) -> HookCall:
    """A tool call waits for no lock, so its session is a stand-in that is never saved."""
    session = _blank(event, began)
    if not event.transcript and (known := sessions.peek(event.session)):
        session.transcript = known.transcript
    project = projects.peek(began) if pause else projects.find(began, began)
    return HookCall(event, session, project, env, pause)


def _first_record(event: Event) -> Session:
    session = _blank(event, event.cwd)
    earlier = _unrecorded.pop(event.session, None)
    session.lacks_note = earlier is None or earlier.lacks_note
    if event.source in ("fork", "resume"):
        session.counts_from = session.seen
    return session


def _blank(event: Event, folder: str) -> Session:
    return Session(
        id=event.session,
        host=event.host,
        cwd=folder,
        seen=records.now(),
        transcript=event.transcript,
    )
