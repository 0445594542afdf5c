"""Anthropic's models, for Claude Code and the API back end. The API itself takes no aliases."""

from reflectd.config.model import Price

# The list prices that Claude Code 2.1.358 books for these models.
_KNOWN = {
    "haiku": ("claude-haiku-5-5", 0.1, 0.5),
    "sonnet": ("claude-sonnet-5-6", 2.0, 10.0),
    "opus": ("claude-opus-5-6", 4.0, 20.0),
    "claude-haiku-4-5": ("claude-haiku-4-5", 1.0, 5.0),
}
# The most that a model of each family has cost, with a tenth on top for a cloud's own region.
_HIGHEST = {"haiku": (1.1, 5.5), "sonnet": (3.3, 16.5), "opus": (16.5, 82.5)}
DEAREST = Price(input=16.5, output=82.5)
THINK_BY_DEFAULT = [_KNOWN[alias][0] for alias in ("haiku", "sonnet", "opus")]


def highest(model: str) -> Price | None:
    """For a model of which only the family can be told."""
    for family, (input_usd, output_usd) in _HIGHEST.items():
        if family in model.lower():
            return Price(input=input_usd, output=output_usd)
    return None


def exact(model: str) -> Price | None:
    for name, (model_id, input_usd, output_usd) in _KNOWN.items():
        if model in (name, model_id):
            return Price(id=model_id, input=input_usd, output=output_usd)
    return None
