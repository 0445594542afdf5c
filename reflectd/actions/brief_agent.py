"""Puts together what a thought agent is told, and reads what it answers."""

from pathlib import Path

from reflectd.jobs.record import Job
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.text import named_paths, prompts
from reflectd.text.redact import redact


def closing(job: Job) -> str:
    """How the agent hands in its result, and what it may touch."""
    may_change = job.permissions == "skip" or (job.permissions, job.mode) == ("ask", "interactive")
    return prompts.join(
        prompts.render("prompts/agent-may-change" if may_change else "prompts/agent-read-only"),
        prompts.render(f"prompts/agent-{job.mode}", result=job.files.result),
    )


def cleaned(output: str) -> str:
    result = redact(output).strip()
    if not result:
        raise ReflectdError("the agent returned nothing")
    limits.check("the result", result, limits.FILE_BYTES)
    return result


def flag_missing_paths(job: Job, result: str) -> str:
    missing = named_paths.missing(result, Path(job.root), Path(job.cwd))
    flag = prompts.render("prompts/missing-paths", paths=", ".join(f"`{path}`" for path in missing))
    return prompts.join(result, flag if missing else "")
