"""Claude Code as one of reflectd's agents."""

from pathlib import Path

from reflectd.config import list_prices
from reflectd.config.model import Price
from reflectd.hosts.agents import Ending, Env, Order, Step
from reflectd.hosts.claude import command, login, settings
from reflectd.hosts.claude.agent_transcripts import AgentTranscripts
from reflectd.hosts.claude.login import background_problem as background_problem
from reflectd.hosts.claude.login import environment as environment
from reflectd.hosts.claude.stream import Stream
from reflectd.text import jsonread

MOST_REQUESTS = 2  # the client asks once more after an answer in prose
OVERHEAD_TOKENS = 1500
HOOKS_HAVE_OWN_LOGIN = True


def model(setting: str, env: Env) -> str:
    return setting


def price(model: str, env: Env, cwd: Path) -> Price | None:
    """An alias means another model through a cloud, or where the user has mapped it to one."""
    env = environment(env, cwd)
    meant = asked = env.get(f"ANTHROPIC_DEFAULT_{model.upper()}_MODEL") or model
    listed = list_prices.exact(asked)
    for _, layer in settings.in_force(cwd, env):
        overrides = jsonread.object_at(layer, ["modelOverrides"])
        meant = str(overrides.get(listed.id if listed else asked, meant))
    if (sure := list_prices.exact(meant)) and not login.is_through_a_cloud(env):
        return sure
    return list_prices.highest(meant) or (list_prices.DEAREST if meant != model else None)


class Run(AgentTranscripts):
    def __init__(self, order: Order) -> None:
        super().__init__()
        launch = command.extractor(order) if order.schema else command.thinker(order, self.first)
        self.arguments, self.env = launch
        self.stdin = order.message
        self._stream = Stream(structured=bool(order.schema))

    def read(self, line: bytes) -> Ending | list[Step]:
        return self._stream.read(line)


def start(order: Order) -> Run:
    return Run(order)
