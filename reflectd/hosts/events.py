"""What a host tells reflectd through its hooks, and what reflectd can answer."""

from typing import Literal, NamedTuple

from reflectd.conversation.entries import Entry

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
    "look",  # the host's mod asks what to show, and what to put in the input box
    "echo",  # sent by `doctor` alone
]

Background = Literal["none", "commands", "agents"]
"""With agents among it, the turn ends once more when they are done."""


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
    moved_from: int | None = None
    """At a start: the client that had this conversation until now, under another session's id."""
    transcript: str = ""
    turn: str = ""
    source: str = ""
    """Of a start: startup, resume, clear, compact or fork."""
    continued: bool = False
    """A hook, ours or another, caused this answer."""
    answer: str = ""
    """The one that has just ended. It may not be in the transcript yet."""
    background: Background | None = None
    """The work that goes on there. None where the host does not say."""
    subagent: str = ""
    subagent_type: str = ""
    summary: str = ""
    """The summariser's whole reply, after a compaction."""
    call: Entry | None = None
    command: str = ""
    arguments: str = ""
    by_mod: bool = False
    """The mod has sent this command, and shows the answer."""
    landed: tuple[str, ...] = ()
    """At a look: the ids of the deliveries that the mod has made."""


class Reply(NamedTuple):
    to_model: str = ""
    """At a stop this continues the turn. With a verdict on a call, it is the reason."""
    to_user: str = ""
    verdict: Literal["stop", "ask"] | None = None
    """On a call or a command. There is no "allow", which would skip the user's own dialog."""
    watch: tuple[str, ...] = ()
    """At a start: the files whose change the host is to report."""
    refused: bool = False
    """A command has failed, or was turned away."""


class Delivery(NamedTuple):
    id: str
    text: str
    """For the input box. Without any, there is only the line to show."""
    line: str
    replaces: list[str]
    """The drafts that it may take the place of. Otherwise it needs an empty box."""
    otherwise: str
    """A further line, if it does not take such a draft's place."""


class Sight(NamedTuple):
    """The answer to a look."""

    bell: str
    """The file that changes when there is more to see."""
    rung: str
    """What that file holds now."""
    status: str
    """The lasting line under the input box."""
    delivery: Delivery | None
