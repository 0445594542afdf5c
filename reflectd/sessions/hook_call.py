"""One firing of a hook, with its session, its project and the way to reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reflectd import hosts
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.hosts.events import Event, Reply
from reflectd.sessions import doubts, once
from reflectd.sessions import record as sessions
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.sessions.record import Session
from reflectd.store import disk, projects, records
from reflectd.store.projects import Project

Send = Callable[[str], bool]
_told_of_the_disk: set[str] = set()


@dataclass
class Call:
    event: Event
    session: Session
    project: Project
    config: Config
    env: dict[str, str]
    send: Send

    @property
    def host(self) -> hosts.Host:
        return hosts.named(self.event.host)

    @property
    def context(self) -> Context:
        caller = Caller(self.session.id, self.event.client_pid, self.event.host)
        return Context(self.project, self.session.cwd, caller, self.env)

    def reply(
        self, to_model: str = "", to_user: Sequence[str] = (), watch: tuple[str, ...] = ()
    ) -> bool:
        doubted = doubts.at(self.event, self.project.id, self.session.unsent_rules)
        told = [*(news.line for news in doubted), *to_user]
        lines = "\n".join(f"reflectd: {line}" for line in told)
        is_heard = self.answer(Reply(to_model, lines, watch=watch))
        if is_heard:
            for news in doubted:
                once.heard(news)
        return is_heard

    def answer(self, reply: Reply) -> bool:
        return self.send(self.host.events.render(self.event, reply))

    def disk_notice(self) -> list[str]:
        """Once a session, for as long as the trouble lasts."""
        is_suspect = disk.looks_unwritable() or sessions.is_unsaved(self.session.id)
        if not is_suspect:
            _told_of_the_disk.discard(self.session.id)
        elif not (problem := disk.problem()):
            _told_of_the_disk.clear()
        elif self.event.attended and self.session.id not in _told_of_the_disk:
            _told_of_the_disk.add(self.session.id)
            return [problem]
        return []


def began_in(event: Event) -> str:
    if event.started_in:
        return event.started_in
    known = sessions.peek(event.session)
    return known.cwd if known else event.cwd


def open_for(event: Event, began: str, env: dict[str, str], send: Send, *, has_rules: bool) -> Call:
    now, session = records.now(), sessions.load(event.session)
    if session is None:
        session = Session(id=event.session, host=event.host, cwd=event.cwd, seen=now)
        session.lacks_note = not has_rules
        session.counts_from = now if event.source in ("fork", "resume") else None
    here = projects.find(event.cwd, began)
    home = here if event.cwd == began else projects.find(began)
    session.cwd = began if home.root == here.root else str(here.root)
    session.seen, session.ended = now, event.kind == "end"
    session.transcript = event.transcript or session.transcript
    session.client_pid = event.client_pid
    return Call(event, session, here, load_config(here), env, send)
