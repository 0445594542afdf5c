"""Jobs of formats 1 and 2. One that an earlier release began may still be queued, or running."""

import time
from typing import Any

from reflectd.system import paths

_ONLY_HOST_OF_1 = "claude"
# By agent: the job's action, and its noun.
_KINDS_OF_1 = {
    "enhancer": ("enhance", "enhancement"),
    "expander": ("expand", "expansion"),
    "extractor": ("extract", "extraction"),
}


def job_from_1(job: dict[str, Any]) -> None:
    job.setdefault("host", _ONLY_HOST_OF_1)
    if "stretch" in job:
        job["excerpt"] = job.pop("stretch")
    action, noun = _KINDS_OF_1[job["agent"]]
    is_scan = (job.get("excerpt") or {}).get("use") == "scan"
    job.setdefault("action", "scan" if is_scan else action)
    job["noun"] = noun
    job["for_prompt"] = action != "extract"


def job_from_2(job: dict[str, Any]) -> None:
    state = job.get("state", "queued")
    if state not in ("queued", "running"):
        return
    if job.get("mode") == "interactive" and not job.get("result_file"):
        # Its agent has been told to write there.
        job["result_file"] = str(paths.data() / "jobs" / job["id"] / "scratch" / "result.md")
    if state == "running" and job.get("started_awake") is None:
        # The wall clock would count a machine's sleep, so its deadline is counted from now.
        job["started_awake"] = time.monotonic()
