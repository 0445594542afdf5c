"""One firing of a hook, and the part that a feature adds to its reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from reflectd import hosts
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.config.pausing import Pause
from reflectd.conversation.entries import Entry
from reflectd.hosts.events import Event
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.sessions.record import Session
from reflectd.store.projects import Project
from reflectd.text import display, failures, log, prompts

_NOTE_CHARACTERS = 2000


class Part(NamedTuple):
    to_model: str = ""
    to_user: Sequence[str] = ()
    verdict: Literal["stop", "ask"] | None = None
    watch: tuple[str, ...] = ()
    """The files whose change the host is to report."""
    refused: bool = False
    """A command has failed, or was turned away."""
    lingers: bool = False
    """The host has to notice a change to its settings before it goes on."""
    when_heard: Callable[[], object] | None = None
    """Records that the reply arrived. It may change the session, and must be quick."""
    afterwards: Callable[[], object] | None = None
    """Work that no reply waits for. The session is saved by then, and git may be asked."""


NOTHING = Part()


def merged(parts: Sequence[Part]) -> Part:
    """All but their `afterwards`. A `when_heard` that fails is logged, and the others run."""

    def when_heard() -> None:
        for step in filter(None, (part.when_heard for part in parts)):
            with log.guard("recording a reply"):
                step()

    return Part(
        to_model=prompts.join(*(part.to_model for part in parts)),
        to_user=[line for part in parts for line in part.to_user],
        verdict=next((part.verdict for part in parts if part.verdict), None),
        watch=tuple(path for part in parts for path in part.watch),
        refused=any(part.refused for part in parts),
        lingers=any(part.lingers for part in parts),
        when_heard=when_heard,
    )


@dataclass
class HookCall:
    event: Event
    session: Session
    project: Project
    env: dict[str, str]
    pause: Pause | None = None
    """Why nothing may be stored, if so."""
    edits: list[Entry] = field(default_factory=list)
    """At a turn's end: the edits that it made."""
    is_held: bool = False
    """At a turn's end: a check continues it."""
    has_rules: bool = False
    """At a start: the note carries some."""
    room: int = _NOTE_CHARACTERS
    """What is left for a start note. Rules have room of their own."""
    start_job: Callable[..., object] | None = None
    """At a command: takes a job and its input, and runs it with this call's environment."""
    heard: str | None = None
    """What the reply told the model, once the host has taken it. That may be nothing."""

    @property
    def host(self) -> hosts.Host:
        return hosts.named(self.event.host)

    @cached_property
    def config(self) -> Config:
        if self.pause and self.pause.settings:
            return self.pause.settings
        return load_config(self.project)

    @property
    def context(self) -> Context:
        caller = Caller(self.session.id, self.event.client_pid, self.event.host)
        return Context(self.project, self.session.cwd, caller, self.env)

    @property
    def has_user(self) -> bool:
        """Whether anyone would see a line. No host shows a subagent's."""
        return self.event.attended and not self.event.subagent

    def take_room(self, text: str) -> str:
        self.room -= len(text) + len("\n\n")
        return text


def slash_command(call: HookCall, name: str, run: Callable[[Context, str], list[str]]) -> Part:
    """reflectd's own commands end in the hook, even if they fail, and so cost no request."""
    if call.event.command != name:
        return NOTHING
    try:
        said = "\n".join(run(call.context, call.event.arguments.strip()))
    except Exception as error:
        said = failures.explain(error)
        return Part(to_user=[display.printable(said)], verdict="stop", refused=True)
    return Part(to_user=[display.printable(said)], verdict="stop")
