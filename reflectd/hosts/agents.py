"""Starting a host's client as one of reflectd's agents.

The host says what to run and what its output means. jobs/ runs it, and keeps the time and the bill.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from reflectd.config.model import Permissions, Price

Env = Mapping[str, str]


class Order(NamedTuple):
    """What an agent is to do."""

    program: str
    env: Env
    """The caller's. The agent logs in and pays as the caller does."""
    cwd: Path
    root: Path
    scratch: Path
    """A private folder for the host's own files, deleted when the job ends."""
    model: str
    brief: str
    """Its instructions. A fork has none, for its system prompt is the original's."""
    message: str
    permissions: Permissions = "read-only"
    result: Path | None = None
    """Makes it interactive: the user is in its window, and it ends by writing this file."""
    fork: Path | None = None
    """One of this host's transcripts, of which it continues a copy."""
    fork_offset: int = 0
    schema: dict[str, Any] | None = None
    """Makes it an extractor: no tools, no project instructions, and one answer in JSON."""
    max_tokens: int = 0
    """Of an extractor's answer, its thinking included."""
    retry_usd: float = 0
    """An extractor that has spent this much makes no further request."""
    client_pid: int | None = None
    """Of the user's own client, whose command line may forbid things too."""


class Step(NamedTuple):
    """A line of progress, such as ("Read", "src/cart.py")."""

    action: str
    subject: str


class Usage(NamedTuple):
    """Dollars where the client reports them. Otherwise the tokens are priced."""

    usd: float | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Ending(NamedTuple):
    output: str = ""
    error: str = ""
    """The client's own words, with a way out where the host knows one."""
    stop: Literal["length", "refusal"] | None = None
    """Why the model broke off its answer."""
    usage: Usage | None = None
    """None where nobody knows what was spent."""


class Run(Protocol):
    """One start of the client."""

    arguments: list[str]
    env: dict[str, str]
    stdin: str
    """For an agent that works alone. An interactive one has its message among the arguments."""

    def read(self, line: bytes) -> Ending | list[Step]:
        """Gets each line that an agent working alone prints, until it returns the ending."""

    def follow(self, client_pid: int) -> None:
        """Called a few times a second while an interactive agent runs."""

    def usage(self) -> Usage | None:
        """Of an interactive agent. Once that is known, a client that is told to quit is killed."""

    def set_aside(self) -> list[Path]:
        """Keeps an interactive agent's transcripts out of the user's history, and names them."""


class Agents(Protocol):
    MOST_REQUESTS: int
    """How many requests an extractor can be billed for."""
    OVERHEAD_TOKENS: int
    """What the client adds to an extractor's request."""
    HOOKS_HAVE_OWN_LOGIN: bool
    """False where a hook may have the environment of another terminal than its session's."""

    def environment(self, env: Env, cwd: Path) -> dict[str, str]:
        """The caller's environment, with what the host's settings add to it."""

    def model(self, setting: str, env: Env) -> str:
        """What `agents.model` or `rules.model` means in this host. It is shown, priced and run."""

    def price(self, model: str, env: Env, cwd: Path) -> Price | None:
        """The list price. Where it is unsure which model will answer, the highest likely."""

    def background_problem(self, env: Env, cwd: Path) -> str:
        """For `doctor`: why a job that a hook starts could not log in as this shell does."""

    def start(self, order: Order) -> Run:
        """Writes what the run needs into `order.scratch`. It starts no process."""
