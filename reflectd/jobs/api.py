"""One structured call through the anthropic SDK. Only a job's own process imports this."""

import os
from pathlib import Path

import anthropic

from reflectd.config.loading import load_config
from reflectd.hosts.claude import command, settings
from reflectd.jobs import prices
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.text import display
from reflectd.text.redact import redact


def ask(job: Job, given: Input) -> Outcome:
    for _, layer in settings.in_force(Path(job.cwd)):
        os.environ.update(settings.environment(layer))
    if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        remedy = "set it, or run `reflectd config set rules.backend claude`"
        return Outcome(error=f"the api backend needs ANTHROPIC_API_KEY; {remedy}", cost_usd=0)
    price = prices.of(job.model, load_config())
    schema = anthropic.transform_schema(given.output_schema or {})
    try:
        reply = anthropic.Anthropic(max_retries=command.MAX_RETRIES, timeout=120).messages.create(
            model=price.id if price else job.model,
            max_tokens=prices.MAX_OUTPUT_TOKENS,
            system=given.brief,
            messages=[{"role": "user", "content": given.message}],
            output_config={"format": {"type": "json_schema", "schema": schema}},
        )
    except anthropic.APIError as error:
        # A refusal costs nothing. After a lost connection, nobody knows.
        cost = 0 if isinstance(error, anthropic.APIStatusError) else None
        return Outcome(error=display.line(redact(error.message), 300), cost_usd=cost)
    usage = reply.usage
    return Outcome(
        output="".join(block.text for block in reply.content if block.type == "text"),
        cost_usd=prices.cost(price, usage.input_tokens, usage.output_tokens) if price else None,
    )
