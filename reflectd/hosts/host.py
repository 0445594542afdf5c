"""What a host supplies. A member with a default is optional, and the default does nothing."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from reflectd.conversation.reader import Parser, Row
from reflectd.hosts.agents import Agents, Env
from reflectd.hosts.events import Event, Reply, Sight
from reflectd.hosts.instructions import Loaded, Memory, Place, SharedScope, Site
from reflectd.hosts.items import Hooks, Item, own
from reflectd.hosts.verdicts import Examination
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError


class Events(NamedTuple):
    """Its hooks' payloads and replies."""

    parse: Callable[[Row, Env], Event | None]
    """None for an event that is not hooked. A wrong shape may raise."""
    render: Callable[[Event, Reply], str]
    """What the hook prints. Whatever the host cannot take is left out."""
    session_of_shell: Callable[[Env], tuple[str, int | None]]
    """The session whose agent has this environment, if any, and its client's pid."""
    prepare: Callable[[Event], list[str]] = lambda event: []
    """At a start: any lines for the user about what hinders this session."""
    for_agent: Callable[[str, Env], str] = lambda text, env: text
    """An error or a prompt of reflectd's, with each command as this host's agent types it."""
    render_sight: Callable[[Sight], str] | None = None
    """For a host in which reflectd has a mod."""
    lacks_login: Callable[[Event, Env], bool] = lambda event, env: False
    """Whether the client logs in with something that it has kept from this hook."""


class _NewParser(Protocol):
    def __call__(self, *, subagents: bool) -> Parser: ...


Extra = Literal["answers", "turns", "tools"]
"""What a check may look at beside shell calls, edits and results. The last are all other calls."""


class _Under(Protocol):
    def __call__(self, folder: Path, *, scripted: bool = False) -> Iterable[Path]: ...


Gap = Literal["changes", "branch", "tool"]


class Transcripts(NamedTuple):
    is_first_row: Callable[[Row], bool]
    """Whether a transcript that opens with this row is this host's."""
    parser: _NewParser
    """With `subagents` it reads their rows too, and may skip all that no check looks at."""
    session_of: Callable[[Path], str]
    started_in: Callable[[Path], str]
    """The folder in which the session began."""
    of_session: Callable[[str], Path | None]
    under: _Under
    """Those of the sessions that a person began in `folder` or below it, or a script too."""
    subagents_of: Callable[[Path], Iterable[Path]] = lambda path: ()
    copied_bytes: Callable[[Path], int] = lambda path: 0
    """How much of a fork repeats another transcript that is still there."""
    lean_parser: Callable[[Container[Extra]], Parser] | None = None
    """As `parser` with `subagents`, but faster for leaving out all extras but these."""
    gaps: Mapping[Gap, str] = {}
    """What they do not show a check, each as a sentence for the user."""

    def parser_of_calls(self, extras: Container[Extra]) -> Parser:
        return self.lean_parser(extras) if self.lean_parser else self.parser(subagents=True)


class Instructions(NamedTuple):
    """The files that it sends to the model, and where a new rule can join them."""

    loaded: Callable[[Site], list[Loaded]]
    """In the order sent, imports included. A file that cannot be read is left out."""
    places: Callable[[Site, SharedScope], list[Place]]
    """The best first."""
    would_hide: Callable[[Site, Path], bool] = lambda site, path: False
    """Whether a first rule in this file would stop another from loading, in any subfolder."""
    folder_for_path_rules: Callable[[Site, SharedScope], Path | None] = lambda site, scope: None
    """Where a file with `paths:` front matter loads for those paths alone, if anywhere."""
    memories: Callable[[Path], Iterable[Memory]] = lambda top: ()
    """Of the sessions in a worktree with this top."""


class Setup(NamedTuple):
    """A user may keep several config folders for one host. A `Path` given here is one of them."""

    program: Callable[[Env, int | None], str | None]
    """The client that has this pid, or failing that any that is installed."""
    how_to_get: str
    folder: Callable[[Env], Path]
    """The config folder of a client that has this environment."""
    location: Callable[[Path], Path]
    """The path of the `OwnFolder` among the items."""
    items: Callable[[Path], list[Item]]
    """All that is installed. installer.py previews, applies, checks and undoes the list."""
    allows: Callable[[Path, str], bool]
    """Whether the agent can run a command such as "rule propose" with no dialog."""
    invocation: Callable[[str], str]
    """What the user types to start one of the skills."""
    after_install: str = ""
    """What the user has to expect or do in the client."""
    examinations: Callable[[Path], Mapping[str, Examination]] = lambda folder: {}
    """What `doctor` looks at beyond the items, by the name that it shows."""
    hook_command: Callable[[Path], list[str]] | None = None
    """As it is registered, for a host whose hooks are no `Hooks` item."""
    sandbox_remedy: Callable[[BaseException], str] = lambda error: ""
    """The way out, if the error is this host's sandbox refusing its agent a write."""
    known_folders: Callable[[Path], Iterable[str]] = lambda folder: ()
    """Those that the client remembers being started in."""

    def is_installed(self, folder: Path) -> bool:
        return own.is_marked(self.location(folder))


SHELL = "<shell>"
EDITS = "<edits>"
Tools = frozenset[str]
"""The calls that a hook is for: these two kinds, and other tools by their names, with `*`."""


class CallHook(NamedTuple):
    """The hook that runs before each tool call. It is there only while a check needs it."""

    item: Callable[[Path, Project | None], Hooks]
    """For a config folder, and a project's checks or with None the user's own."""
    matcher: Callable[[Tools], str] | None = None
    """A regular expression for the item's groups. Without one, the hook runs for every tool."""
    reaches_subfolders: Callable[[Project], bool] = lambda project: True
    """If not, a session reads the item of a project whose root is the folder that it starts in."""
    only_widens: bool = False
    """Each change costs the user a dialog, so a hook that stays is never narrowed."""
    can_ask: bool = False
    """Whether the verdict "ask" puts a call to the user."""
    after_adding: str = ""
    """What the user has to expect or do once the hook is new or changed."""
    hindrance: Callable[[Path, Project], str] = lambda folder, project: ""
    """Why the hook, though in place, would not run in this project, with the remedy."""


class Asker(NamedTuple):
    """The session in which Ctrl-G was pressed. What cannot be told is empty, never a guess."""

    session: str = ""
    folder: str = ""
    """Where the session works, which need not be where its editor is started."""


class Editor(Protocol):
    """The input box, as a host lends it to the editor that Ctrl-G starts."""

    def is_prompt(self, path: Path) -> bool:
        """The same editor is started for instruction files, plans and commit messages."""

    def preamble(self, content: str) -> str:
        """What the host has put above the draft in a prompt's file. It is kept as it is."""

    def attachments(self, text: str) -> list[str]:
        """The tokens that stand for images and pastes. The host drops one whose token is gone."""

    def asker(self, client_pid: int, cwd: str, env: Env) -> Asker:
        """Given the editor's parent, folder and environment. The daemon asks, so never its own."""

    def is_busy(self, client_pid: int, session: str, env: Env) -> bool:
        """Whether a turn is under way."""

    def visual(self, folder: Path) -> str:
        """The VISUAL that the settings in this config folder give, if any."""


@dataclass(frozen=True, eq=False)
class Host:
    name: str
    title: str
    events: Events
    transcripts: Transcripts
    instructions: Instructions
    setup: Setup
    call_hook: CallHook
    agents: Agents | None = None
    editor: Editor | None = None

    def require_agents(self) -> Agents:
        if self.agents is None:
            raise ReflectdError(
                f"{self.title} cannot run reflectd's agents; "
                "run this in a terminal, where another client is installed"
            )
        return self.agents

    def require_editor(self) -> Editor:
        if self.editor is None:
            raise ReflectdError(f"{self.title} does not lend its input box to reflectd's menu")
        return self.editor
