"""What a model call costs. The API reports tokens, not dollars, and takes no aliases."""

from reflectd.config.model import Backend, Config, Price
from reflectd.system.errors import ReflectdError

MAX_OUTPUT_TOKENS = 4000
# The list prices that Claude Code 2.1.358 books for these models.
_KNOWN = {
    "haiku": ("claude-haiku-5-5", 0.1, 0.5),
    "sonnet": ("claude-sonnet-5-6", 2.0, 10.0),
    "opus": ("claude-opus-5-6", 4.0, 20.0),
    "claude-haiku-4-5": ("claude-haiku-4-5", 1.0, 5.0),
}
_OVERHEAD_TOKENS = 1500


def of(model: str, config: Config) -> Price | None:
    known = {name: Price(id=i, input=a, output=b) for name, (i, a, b) in _KNOWN.items()}
    for name, price in [*config.models.items(), *known.items()]:
        if model in (name, price.id):
            return price.model_copy(update={"id": price.id or known.get(name, price).id or name})
    return None


def cost(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (input_tokens * price.input + output_tokens * price.output) / 1e6


def estimate(model: str, backend: Backend, request: str, config: Config) -> float:
    """On the high side: three bytes a token, and the longest answer allowed."""
    price = of(model, config)
    if price is None:
        raise ReflectdError(
            f"the model {model!r} has no price; add one under [models] with `reflectd config edit`"
        )
    calls = 2 if backend == "claude" else 1  # the client asks once more after an answer in prose
    return calls * cost(price, len(request.encode()) / 3 + _OVERHEAD_TOKENS, MAX_OUTPUT_TOKENS)
