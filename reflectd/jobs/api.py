"""One structured call through the anthropic SDK. Only a job's own process imports this."""

import os
from pathlib import Path

import anthropic
from anthropic.types import Message, OutputConfigParam

from reflectd import hosts
from reflectd.config import list_prices
from reflectd.hosts.agents import Ending, Usage
from reflectd.jobs import prices
from reflectd.jobs.record import Input, Job


def ask(job: Job, given: Input) -> Ending:
    agents = hosts.named(job.host).require_agents()
    os.environ.update(agents.environment(os.environ, Path(job.cwd)))
    if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        remedy = "set it, or run `reflectd config set rules.backend claude`"
        return Ending(error=f"the api backend needs ANTHROPIC_API_KEY; {remedy}", usage=Usage(0))
    schema = anthropic.transform_schema(given.output_schema or {})
    model = job.price.id if job.price else job.model
    output: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
    if model in list_prices.THINK_BY_DEFAULT:  # and thinking shares the answer's tokens
        output["effort"] = "low"
    try:
        reply = anthropic.Anthropic(timeout=120).messages.create(
            model=model,
            max_tokens=prices.MAX_OUTPUT_TOKENS,
            system=given.brief,
            messages=[{"role": "user", "content": given.message}],
            output_config=output,
        )
    except anthropic.APIError as error:
        # An error status costs nothing. After a lost connection, nobody knows.
        usage = Usage(0) if isinstance(error, anthropic.APIStatusError) else None
        return Ending(error=error.message, usage=usage)
    return _ending(reply)


def _ending(reply: Message) -> Ending:
    """Whatever the reason for which the model stopped, its tokens are billed."""
    usage = Usage(None, reply.usage.input_tokens, reply.usage.output_tokens)
    match reply.stop_reason:
        case "end_turn":
            text = "".join(block.text for block in reply.content if block.type == "text")
            return Ending(text, usage=usage)
        case "max_tokens" | "model_context_window_exceeded":
            return Ending(stop="length", usage=usage)
        case "refusal":
            return Ending(stop="refusal", usage=usage)
        case "schema_enforcement_failed":
            return Ending(error="the model's answer did not match its schema", usage=usage)
        case other:  # the request has no tools and no stop sequences, so nothing else is an answer
            return Ending(error=f"the model stopped before its answer ({other})", usage=usage)
