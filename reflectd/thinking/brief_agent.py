"""Puts together what a thought agent is told, and reads what it answers."""

import json
from pathlib import Path

from reflectd import hosts
from reflectd.jobs.record import Job
from reflectd.rules import note
from reflectd.seeds.snapshot import Turn
from reflectd.sessions.context import Context
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.text import display, named_paths, prompts
from reflectd.text.redact import redact


def closing(job: Job) -> str:
    """How the agent hands in its result, and what it may touch."""
    can_ask = job.permissions == "ask" and job.mode == "interactive"
    may_change = can_ask or job.permissions == "skip"
    return prompts.join(
        prompts.render("prompts/agent-may-change" if may_change else "prompts/agent-read-only"),
        prompts.render(f"prompts/agent-{job.mode}", result=job.files.result),
    )


def rules_note(context: Context, job: Job) -> str:
    """The rules that a session hears from a hook at its start. An agent runs without hooks."""
    host = hosts.named(job.host)
    return note.write(context.project, context.config, host, Path(job.cwd), context.env).text


def turns(prompt: str, told: list[Turn]) -> str:
    """As JSON, so that nothing in a turn can pass for a part of the brief."""
    if not told:
        return ""
    return prompts.render(prompt, turns=as_json([turn.model_dump() for turn in told]))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def cleaned(output: str) -> str:
    result = redact(output).strip()
    if not result:
        raise ReflectdError("the agent returned nothing")
    limits.check("the result", result, limits.FILE_BYTES)
    return result


def missing_paths(job: Job, result: str) -> str:
    """The warning, if any. A path that the user wrote themselves is no invention of the agent's."""
    missing = named_paths.missing(result, Path(job.root), Path(job.cwd))
    invented = [path for path in missing if path.removeprefix("./") not in job.draft]
    return (
        display.line(f"⚠ not found in the project: {', '.join(invented)}", 600) if invented else ""
    )
