"""A tool call is about to run. Whatever goes wrong here, it goes through, and the user is told."""

from reflectd import hosts
from reflectd.checks import enforced, ledger
from reflectd.config.pausing import Pause
from reflectd.daemon import paused
from reflectd.hosts.events import Event, Reply
from reflectd.sessions import doubts, once
from reflectd.sessions import record as sessions
from reflectd.sessions.hook_call import Call, Send
from reflectd.store import activity, projects
from reflectd.store.projects import Project
from reflectd.text import failures, log


def handle(event: Event, began: str, pause: Pause | None, send: Send) -> None:
    """It takes no session's lock, and saves nothing before the reply."""
    if event.call is None or event.call.action not in ("shell", "edit"):
        return
    if pause and pause.settings is None:
        return
    if not event.transcript and (known := sessions.peek(event.session)):
        event = event._replace(transcript=known.transcript)
    project = projects.peek(began) if pause else projects.find(began, began)
    try:
        _judge(event, project, pause, send)
    except Exception as error:
        cause = failures.explain(error)
        _tell_unjudged(event, cause, send)
        enforced.note_failure(project if project.data.exists() else None, cause)


def _judge(event: Event, project: Project, pause: Pause | None, send: Send) -> None:
    if not (event.call and (judge := enforced.judge(project))):
        return

    from reflectd.checks import judge_call
    from reflectd.checks.live import Live

    host = hosts.named(event.host)
    live = Live(judge, project, host, event.session, event.transcript)
    verdict, stops = live.verdict(event.call)
    reply = judge_call.reply(event, judge, verdict, stops)
    live.record(event.call, verdict, goes_on=reply.verdict != "stop")
    if pause:
        is_heard = paused.answer(event, project, pause, reply, send)
    else:
        is_heard = send(host.events.render(event, reply))
    if not is_heard and reply.verdict == "stop":  # the hook gave up, and so the call ran
        live.record(event.call, verdict, goes_on=True)
    if is_heard and not pause:
        what: activity.What = "asked" if reply.verdict == "ask" else "stopped"
        for name in verdict.hits:
            activity.note(project, what, event.session, name, call=event.call.call_id)
    with log.guard("following a session's calls"):
        live.finish(may_store=pause is None)


def _tell_unjudged(event: Event, cause: str, send: Send) -> None:
    if event.subagent:
        doubts.note_unchecked(event)
        return
    news = once.in_session(event.session, f"this call went through unchecked: {cause}")
    reply = Reply(to_user=f"reflectd: {news.line}" if news else "")
    if send(hosts.named(event.host).events.render(event, reply)) and news:
        once.heard(news)


def after_start(call: Call) -> None:
    """Loads the checks and reads a resumed session's past, so that no call waits for either."""
    with log.guard("loading the checks"):
        if judge := enforced.judge(call.project):
            from reflectd.checks.live import Live

            host, session = hosts.named(call.event.host), call.session
            Live(judge, call.project, host, session.id, session.transcript).finish()
        ledger.prune(call.project)
