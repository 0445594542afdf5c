"""Where a finished job's output goes. Each step can be repeated after a crash."""

from pathlib import Path

from reflectd.actions import enhance, expand, extract, scan
from reflectd.hosts.claude import draft
from reflectd.jobs.record import Job


def finish(job: Job, output: str) -> None:
    """Sets the job's result, and stores what belongs in a seed or a rule."""
    if job.agent == "enhancer":
        enhance.finish(job, output)
    elif job.agent == "expander":
        expand.finish(job, output)
    elif job.stretch and job.stretch.use == "scan":
        scan.finish(job, job.stretch, output)
    elif job.stretch:
        extract.finish(job, job.stretch, output)


def land(job: Job, target: Path) -> None:
    if job.agent == "enhancer":
        enhance.land(job, target)
    else:
        draft.append(target, job.result)
