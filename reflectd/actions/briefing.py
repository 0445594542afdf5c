"""Puts together what a thought agent is told, and reads what it answers."""

from pathlib import Path

from reflectd import limits, mentions, texts
from reflectd.errors import ReflectdError
from reflectd.jobs.record import Job
from reflectd.redact import redact


def closing(job: Job) -> str:
    """How the agent hands in its result, and what it may touch."""
    may_change = job.permissions == "skip" or (job.permissions, job.mode) == ("ask", "interactive")
    return texts.join(
        texts.render("prompts/agent-may-change" if may_change else "prompts/agent-read-only"),
        texts.render(f"prompts/agent-{job.mode}", result=job.files.result),
    )


def cleaned(output: str) -> str:
    result = redact(output).strip()
    if not result:
        raise ReflectdError("the agent returned nothing")
    limits.check("the result", result, limits.FILE_BYTES)
    return result


def flag_missing_paths(job: Job, result: str) -> str:
    missing = mentions.missing(result, Path(job.root), Path(job.cwd))
    flag = texts.render("prompts/missing-paths", paths=", ".join(f"`{path}`" for path in missing))
    return texts.join(result, flag if missing else "")
