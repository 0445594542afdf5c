"""Codex as one of reflectd's agents."""

import os
import re
from contextlib import suppress
from pathlib import Path

from reflectd.config.model import Price
from reflectd.hosts.agents import Ending, Env, Order, Step
from reflectd.hosts.codex import command, home, settings
from reflectd.hosts.codex.agent_transcripts import AgentTranscripts
from reflectd.hosts.codex.stream import Stream
from reflectd.hosts.instructions import text_of
from reflectd.system import files, limits
from reflectd.text.jsonread import lookup

MOST_REQUESTS = 1  # it takes the first answer, whatever its form
OVERHEAD_TOKENS = 5000
HOOKS_HAVE_OWN_LOGIN = False
# Codex reports no cost. These are dollars per million tokens, in and out.
_PRICES = {"gpt-6.2-sol": (2.0, 10.0), "gpt-6.2-astra": (8.0, 40.0), "gpt-6-astra": (10.0, 50.0)}
_OTHER_HOSTS_MODEL = re.compile(r"(?i)opus|sonnet|haiku|claude")
_OF_THE_CALLER = ("CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI")


def environment(env: Env, cwd: Path) -> dict[str, str]:
    return dict(env)


def model(setting: str, env: Env) -> str:
    if not _OTHER_HOSTS_MODEL.search(setting):
        return setting
    return str(settings.own(home.folder(env)).get("model") or command.OWN_MODEL)


def price(model: str, env: Env, cwd: Path) -> Price | None:
    """Where no model is named, the release, the account or the project chooses, so it is unknown.

    Cached tokens are among the input tokens, and count in full, for their price is not known.
    """
    input_usd, output_usd = _PRICES.get(model, max(_PRICES.values()))
    return Price(id=model, input=input_usd, output=output_usd)


def background_problem(env: Env, cwd: Path) -> str:
    return ""


class Run(AgentTranscripts):
    def __init__(self, order: Order) -> None:
        self._result = order.result
        order = _with_own_result_folder(order)
        super().__init__(order)
        self.arguments = command.arguments(order)
        self.env = {key: value for key, value in order.env.items() if key not in _OF_THE_CALLER}
        if _has_another_login(home.folder(order.env)):
            self.env.pop("CODEX_API_KEY", None)
        self.stdin = order.message
        self._stream = Stream()

    def read(self, line: bytes) -> Ending | list[Step]:
        return self._stream.read(line)

    def follow(self, client_pid: int) -> None:
        """Hands the result over. A link could lead to a file that the agent may not read."""
        if self._result and (written := self._order.result):
            with suppress(OSError):
                flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
                with open(os.open(written, flags), "rb") as file:
                    text = (file.read(limits.FILE_BYTES) or b"").decode(errors="replace")
                if text.strip() and text != text_of(self._result):
                    files.write(self._result, text)


def _with_own_result_folder(order: Order) -> Order:
    """A patch needs a whole folder to be writable, and the job's own holds its other files."""
    if not order.result:
        return order
    own = order.scratch / "out" / order.result.name
    files.make_folder(own.parent)
    brief, message = (t.replace(str(order.result), str(own)) for t in (order.brief, order.message))
    return order._replace(result=own, brief=brief, message=message)


def _has_another_login(folder: Path) -> bool:
    """A session ignores CODEX_API_KEY, but `codex exec` would bill it in place of the login."""
    known = settings.own(folder)
    named = lookup(known, ["model_providers", str(known.get("model_provider")), "env_key"])
    is_stored = (folder / "auth.json").exists() or "cli_auth_credentials_store" in known
    return is_stored and named != "CODEX_API_KEY"


def start(order: Order) -> Run:
    return Run(order)
