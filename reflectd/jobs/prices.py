"""What a model call costs, where only its tokens are known."""

from pathlib import Path

from reflectd import hosts
from reflectd.config import list_prices
from reflectd.config.model import Config, Price
from reflectd.hosts.agents import Env, Usage
from reflectd.jobs.record import Job
from reflectd.system.errors import ReflectdError

MAX_OUTPUT_TOKENS = 8000  # an answer takes under 1,000, and the rest is room for thinking
_SHORT_ANSWER_TOKENS = 1500
_API_OVERHEAD_TOKENS = 1500


def for_job(job: Job, env: Env, config: Config) -> Price | None:
    """The user's own price wins over the list price."""
    if job.backend == "api":
        listed = list_prices.exact(job.model)
    else:
        listed = hosts.named(job.host).require_agents().price(job.model, env, Path(job.cwd))
    for name, price in config.models.items():
        if job.model in (name, price.id):
            known_as = listed.id if listed else name
            return price.model_copy(update={"id": price.id or known_as})
    return listed


def cost(price: Price | None, usage: Usage | None) -> float | None:
    if usage and usage.usd is None and price:
        return _dollars(price, usage.input_tokens, usage.output_tokens)
    return usage.usd if usage else None


def estimate(job: Job, request: str) -> float:
    """On the high side: three bytes a token, and the longest answer allowed."""
    if job.price is None:
        raise ReflectdError(
            f"the model {job.model!r} has no price; "
            "add one under [models] with `reflectd config edit`"
        )
    longest = _dollars(job.price, _input_tokens(job, request), MAX_OUTPUT_TOKENS)
    return retries(job, request) + longest


def retries(job: Job, request: str) -> float:
    """What a client may spend on failed requests, and still make another."""
    if job.backend == "api" or job.price is None:
        return 0
    short = _dollars(job.price, _input_tokens(job, request), _SHORT_ANSWER_TOKENS)
    return (hosts.named(job.host).require_agents().MOST_REQUESTS - 1) * short


def _input_tokens(job: Job, request: str) -> float:
    overhead = hosts.named(job.host).require_agents().OVERHEAD_TOKENS
    return len(request.encode()) / 3 + (_API_OVERHEAD_TOKENS if job.backend == "api" else overhead)


def _dollars(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (input_tokens * price.input + output_tokens * price.output) / 1e6
