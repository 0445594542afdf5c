"""A hook's reply where nothing is recorded: rules are sent, and the user is told why, once."""

from contextlib import suppress

from reflectd import hosts
from reflectd.checks import approvals
from reflectd.config import opting_out
from reflectd.config.pausing import Pause
from reflectd.daemon import log, once
from reflectd.daemon.hook_call import Send
from reflectd.hosts.events import Event, Reply
from reflectd.rules import reach
from reflectd.store import projects

_sent_rules: set[str] = set()


def handle(event: Event, began: str, pause: Pause, env: dict[str, str], send: Send) -> None:
    events = hosts.named(event.host).events
    if event.kind == "command":  # or it would go on to the model
        send(events.render(event, Reply(to_user=_refusal(pause), verdict="stop")))
    elif event.kind in ("start", "subagent-start"):
        is_heard = answer(event, began, pause, Reply(_rules(event, began, pause, env)), send)
        if is_heard and event.kind == "start":
            _sent_rules.add(event.session)
    elif event.kind == "stop":
        answer(event, began, pause, Reply(), send)
    elif event.kind == "end":
        _sent_rules.discard(event.session)
        once.forget(event.session)


def mark_visit(event: Event, pause: Pause | None) -> None:
    if event.subagent:
        return
    mark = opting_out.visit_mark(event.session)
    with suppress(OSError):
        if pause and pause.kind == "visit" and event.kind != "end":
            mark.touch(0o600)
        else:
            mark.unlink()


def has_its_rules(session: str) -> bool:
    """Whether a session of which there is no record got its start note."""
    return session in _sent_rules


def answer(event: Event, began: str, pause: Pause, reply: Reply, send: Send) -> bool:
    """Sends `reply`, with the news of the pause if the user has not had it."""
    lines, news = [reply.to_user], None
    if event.attended and not event.subagent:
        with log.guard("wording a pause"):
            news = _news(event, began, pause, reply)
    if news:
        lines.append(f"reflectd: {news.line}")
    reply = reply._replace(to_user="\n".join(filter(None, lines)))
    is_heard = send(hosts.named(event.host).events.render(event, reply))
    if is_heard and news:
        once.heard(news)
    return is_heard


def _news(event: Event, began: str, pause: Pause, reply: Reply) -> once.News | None:
    if pause.kind == "visit":
        return None
    if pause.kind == "mistake":
        goes_on = ", and your checks and rules go on" if pause.settings else ""
        return once.in_session(event.session, f"recording is paused{goes_on}: {pause.cause}")
    project = projects.peek(began)
    anything_stays = reply.to_model or approvals.ids(project) or approvals.ids(None)
    return once.ever(opting_out.notice(pause.cause), about=project.id) if anything_stays else None


def _rules(event: Event, began: str, pause: Pause, env: dict[str, str]) -> str:
    if pause.settings is None:
        return ""
    return reach.note(projects.peek(began), pause.settings, hosts.named(event.host), began, env)


def _refusal(pause: Pause) -> str:
    if pause.kind == "mistake":
        return f"reflectd is paused: {pause.cause}"
    if pause.kind == "opt-out":
        return f"reflectd is switched off here, by {pause.cause}"
    return f"reflectd is kept out: {pause.cause}"
