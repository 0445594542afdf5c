"""What a host tells reflectd through its hooks, and what reflectd can answer."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from reflectd import hosts
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts import Host

Kind = Literal[
    "start",
    "stop",  # the agent has answered
    "before-compaction",
    "after-compaction",
    "subagent-start",
    "subagent-stop",
    "end",
    "call",  # a tool call is about to run
    "command",  # the user has typed one of reflectd's own slash commands
    "file-changed",  # one of the files that a reply asked to have watched
    "echo",  # sent by `doctor` alone
]


class Event(NamedTuple):
    kind: Kind
    host: str
    session: str
    cwd: str
    """Where the agent is now. It follows `cd`."""
    started_in: str = ""
    """Where the session began, if the host says."""
    attended: bool = True
    client_pid: int | None = None
    transcript: str = ""
    turn: str = ""
    source: str = ""
    """Of a start: startup, resume, clear, compact or fork."""
    continued: bool = False
    """A hook, ours or another, caused this answer."""
    subagent: str = ""
    subagent_type: str = ""
    summary: str = ""
    """The summariser's whole reply, after a compaction."""
    call: Entry | None = None
    command: str = ""
    arguments: str = ""


class Reply(NamedTuple):
    to_model: str = ""
    """At a stop this continues the turn. With a verdict on a call, it is the reason."""
    to_user: str = ""
    verdict: Literal["stop", "ask"] | None = None
    """On a call or a command. There is no "allow", which would skip the user's own dialog."""
    watch: tuple[str, ...] = ()
    """At a start: the files whose change the host is to report."""


class Events(Protocol):
    def parse(self, payload: Row, env: Mapping[str, str]) -> Event | None:
        """None for an event that is not hooked. A wrong shape may raise."""

    def prepare(self, event: Event) -> list[str]:
        """At a start: mends what this session needs, and returns any lines for the user."""

    def render(self, event: Event, reply: Reply) -> str:
        """What the hook prints. Whatever the host cannot take is left out."""

    def for_agent(self, text: str, env: Mapping[str, str]) -> str:
        """An error or a prompt of reflectd's, with each command as this host's agent types it."""

    def session_of_shell(self, env: Mapping[str, str]) -> tuple[str, int | None]:
        """The session whose agent has this environment, if any, and its client's pid."""


def caller(env: Mapping[str, str]) -> tuple[Host, str, int | None]:
    """The host and the session whose agent runs this command. A shell has no session."""
    for host in hosts.ALL:
        session, client_pid = host.events.session_of_shell(env)
        if session:
            return host, session, client_pid
    return hosts.DEFAULT, "", None
