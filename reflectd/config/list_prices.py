"""Anthropic's models, for Claude Code and the API back end. The API itself takes no aliases."""

from reflectd.config.model import Price

# The list prices that Claude Code 2.1.358 books for these models.
_KNOWN = {
    "haiku": ("claude-haiku-5-5", 0.1, 0.5),
    "sonnet": ("claude-sonnet-5-6", 2.0, 10.0),
    "opus": ("claude-opus-5-6", 4.0, 20.0),
    "claude-haiku-4-5": ("claude-haiku-4-5", 1.0, 5.0),
}


def of(model: str) -> Price | None:
    for name, (model_id, input_usd, output_usd) in _KNOWN.items():
        if model in (name, model_id):
            return Price(id=model_id, input=input_usd, output=output_usd)
    return None
