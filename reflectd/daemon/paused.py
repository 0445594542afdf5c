"""A hook's reply where nothing is recorded: rules are sent, and the user is told why, once."""

from contextlib import suppress
from pathlib import Path

from reflectd import hosts
from reflectd.checks import approvals, catalog, changes
from reflectd.config import opting_out, raw
from reflectd.config.pausing import Pause
from reflectd.hosts.events import Event, Reply
from reflectd.rules import health, reach, ruleset
from reflectd.sessions import doubts, once
from reflectd.sessions.hook_call import Send
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import log

_unsent_rules: dict[str, list[str]] = {}
"""By each session that got its start note, lines on the rules that it had no room for."""


def handle(event: Event, began: str, pause: Pause, env: dict[str, str], send: Send) -> None:
    events = hosts.named(event.host).events
    if event.kind == "command":  # or it would go on to the model
        send(events.render(event, Reply(to_user=_refusal(pause), verdict="stop")))
    elif event.kind == "start":
        _start(event, began, pause, env, send)
    elif event.kind == "subagent-start":
        project = projects.peek(began)
        answer(event, project, pause, Reply(_rules(event, project, began, pause, env)), send)
    elif event.kind == "stop":
        answer(event, projects.peek(began), pause, Reply(), send)
    elif event.kind == "end":
        _unsent_rules.pop(event.session, None)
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
    return session in _unsent_rules


def answer(event: Event, project: Project, pause: Pause, reply: Reply, send: Send) -> bool:
    """Sends `reply`, with the news of the pause if the user has not had it."""
    news: list[once.News] = []
    if event.attended and not event.subagent:
        with log.guard("wording a pause"):
            news += filter(None, [_news(event, project, pause, reply)])
            news += doubts.at(event, project.id, _unsent_rules.get(event.session, ()))
    return tell(event, reply, news, send)


def tell(event: Event, reply: Reply, news: list[once.News], send: Send) -> bool:
    lines = [reply.to_user, *(f"reflectd: {each.line}" for each in news)]
    reply = reply._replace(to_user="\n".join(filter(None, lines)))
    is_heard = send(hosts.named(event.host).events.render(event, reply))
    if is_heard:
        for each in news:
            once.heard(each)
    return is_heard


def _start(event: Event, began: str, pause: Pause, env: dict[str, str], send: Send) -> None:
    project, problems = projects.peek(began), list[str]()
    note = _rules(event, project, began, pause, env, problems)
    if pause.settings:
        with log.guard("looking for the checks' hook"):
            checks = catalog.listed(project)
            problems += changes.missing_hook(project, checks, hosts.named(event.host), env)
    lines = "\n".join(f"reflectd: {line}" for line in problems if event.attended)
    if not answer(event, project, pause, Reply(note, lines), send):
        return
    _unsent_rules[event.session] = []
    if note and pause.settings:
        with suppress(ReflectdError, OSError):
            rules = ruleset.peek(project, pause.settings, Path(began), env)
            _unsent_rules[event.session] = health.unsent(rules)


def _news(event: Event, project: Project, pause: Pause, reply: Reply) -> once.News | None:
    if pause.kind == "visit":
        return None
    if pause.kind == "mistake":
        goes_on = ", and your checks and rules go on" if pause.settings else ""
        return once.in_session(event.session, f"recording is paused{goes_on}: {pause.cause}")
    anything_stays = reply.to_model or approvals.ids(project) or approvals.ids(None)
    return once.ever(opting_out.notice(pause.cause), about=project.id) if anything_stays else None


def _rules(
    event: Event,
    project: Project,
    began: str,
    pause: Pause,
    env: dict[str, str],
    problems: list[str] | None = None,
) -> str:
    if pause.settings is None:
        return ""
    host = hosts.named(event.host)
    return reach.note(project, pause.settings, host, began, env, problems)


def _refusal(pause: Pause) -> str:
    if pause.kind == "mistake":
        return f"reflectd is paused: {pause.cause}"
    if pause.kind == "opt-out":
        way_out = "; its commands work in a terminal" if pause.cause == raw.PROJECT_FILE else ""
        return f"reflectd is switched off here, by {pause.cause}{way_out}"
    return f"reflectd is kept out: {pause.cause}"
