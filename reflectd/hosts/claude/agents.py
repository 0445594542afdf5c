"""Claude Code as one of reflectd's agents."""

import shutil
from pathlib import Path

from reflectd.config import list_prices
from reflectd.config.model import Price
from reflectd.hosts.agents import Ending, Env, Order, Step
from reflectd.hosts.claude import command, settings, stream
from reflectd.hosts.claude.agent_transcripts import AgentTranscripts

HOW_TO_GET = command.HOW_TO_GET
MOST_REQUESTS = 2  # the client asks once more after an answer in prose
OVERHEAD_TOKENS = 1500
HOOKS_HAVE_OWN_LOGIN = True


def program(env: Env, client_pid: int | None) -> str | None:
    return shutil.which("claude", path=env.get("PATH"))


def environment(env: Env, cwd: Path) -> dict[str, str]:
    merged = dict(env)
    for _, layer in settings.in_force(cwd):
        merged |= settings.environment(layer)
    return merged


def model(setting: str, env: Env) -> str:
    return setting


def price(model: str, env: Env, cwd: Path) -> Price | None:
    return list_prices.of(model)


def caveat(order: Order) -> str:
    return ""


class Run(AgentTranscripts):
    def __init__(self, order: Order) -> None:
        super().__init__()
        launch = command.extractor(order) if order.schema else command.thinker(order, self.first)
        self.arguments, self.env = launch
        self.stdin = order.message
        self._is_structured = bool(order.schema)

    def read(self, line: bytes) -> Ending | list[Step]:
        return stream.parse(line, structured=self._is_structured)


def start(order: Order) -> Run:
    return Run(order)
