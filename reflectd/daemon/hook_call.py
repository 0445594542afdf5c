"""One firing of a hook, with its session, its project and the way to reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reflectd import hosts
from reflectd.actions.context import Context
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.hosts.events import Event, Reply
from reflectd.jobs.offers import Caller
from reflectd.sessions import record as sessions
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
        lines = "\n".join(f"reflectd: {line}" for line in to_user)
        return self.answer(Reply(to_model, lines, watch=watch))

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


def open_for(event: Event, env: dict[str, str], send: Send) -> Call:
    now, session = records.now(), sessions.load(event.session)
    if session is None:
        session = Session(id=event.session, host=event.host, cwd=event.cwd, seen=now)
        session.lacks_note = True
        session.counts_from = now if event.source in ("fork", "resume") else None
    began = event.started_in or session.cwd
    opting_out.require_wanted(began)
    here = projects.find(event.cwd, began)
    home = here if event.cwd == began else projects.find(began)
    settings = load_config(here)
    if home.root != here.root and not (at_home := load_config(home)).enabled:
        settings = at_home  # another worktree may lack the file that opts out
    session.cwd = began if home.root == here.root else str(here.root)
    session.seen, session.ended = now, event.kind == "end"
    session.transcript = event.transcript or session.transcript
    session.client_pid = event.client_pid
    return Call(event, session, here, settings, env, send)
