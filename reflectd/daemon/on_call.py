"""A tool call is about to run. Whatever goes wrong here, it goes through."""

from reflectd import hosts
from reflectd.checks import enforced, ledger
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.daemon import log
from reflectd.daemon.hook_call import Call, Send
from reflectd.hosts.events import Event
from reflectd.sessions import record as sessions
from reflectd.store import activity, projects
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import failures


def handle(event: Event, send: Send) -> None:
    """It takes no session's lock, and saves nothing before the reply."""
    if event.call is None or event.call.action not in ("shell", "edit"):
        return None
    known = None if event.started_in and event.transcript else sessions.peek(event.session)
    began = event.started_in or (known.cwd if known else event.cwd)
    try:
        wanted = load_config().projects
    except ReflectdError:  # which might have excluded this folder, so nothing is stored for it
        send("")
        return enforced.note_failure(None, "reflectd's settings were broken")
    if (wanted.exclude or wanted.only) and opting_out.is_excluded(began):
        return None
    project = projects.find(began, began)
    transcript = event.transcript or (known.transcript if known else "")
    try:
        _judge(event._replace(transcript=transcript), project, send)
    except Exception as error:
        send("")
        enforced.note_failure(project, failures.explain(error))


def _judge(event: Event, project: Project, send: Send) -> None:
    if not (event.call and (judge := enforced.judge(project)) and load_config(project).enabled):
        return

    from reflectd.actions import judge_call
    from reflectd.checks.live import Live

    host = hosts.named(event.host)
    live = Live(judge, project, host, event.session, event.transcript)
    verdict, stops = live.verdict(event.call)
    reply = judge_call.reply(event, judge, verdict, stops)
    live.record(event.call, verdict, goes_on=reply.verdict != "stop")
    if send(host.events.render(event, reply)):
        for name in verdict.hits:
            what: activity.What = "asked" if reply.verdict == "ask" else "stopped"
            activity.note(project, what, event.session, name, call=event.call.call_id)
    elif reply.verdict == "stop":  # the hook gave up, and so the call ran
        live.record(event.call, verdict, goes_on=True)
    with log.guard("following a session's calls"):
        live.finish()


def after_start(call: Call) -> None:
    """Loads the checks and reads a resumed session's past, so that no call waits for either."""
    with log.guard("loading the checks"):
        if judge := enforced.judge(call.project):
            from reflectd.checks.live import Live

            host, session = hosts.named(call.event.host), call.session
            Live(judge, call.project, host, session.id, session.transcript).finish()
        ledger.prune(call.project)
