"""Where a command runs: its project, its settings and the session behind it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reflectd import client, config, project
from reflectd.claude import events, home
from reflectd.config import Config
from reflectd.jobs.offers import Caller
from reflectd.jobs.record import Input, Job
from reflectd.project import Project
from reflectd.sessions import record as sessions


@dataclass
class Context:
    project: Project
    cwd: str
    caller: Caller

    @classmethod
    def here(cls) -> "Context":
        caller = Caller(home.current_session(), events.client_pid(os.environ))
        started_in = _remembered(caller.session).get("cwd", "")
        return cls(project.find(".", started_in), os.getcwd(), caller)

    @cached_property
    def config(self) -> Config:
        return config.load(self.project)

    @property
    def transcript(self) -> Path | None:
        known = _remembered(self.caller.session).get("transcript")
        return Path(known) if known else home.transcript_of(self.caller.session)

    def new_job(self, **fields: Any) -> Job:
        return Job(
            project_id=self.project.id,
            root=str(self.project.root),
            worktree=self.project.worktree,
            cwd=self.cwd,
            session=self.caller.session,
            client_pid=self.caller.client_pid,
            deadline_minutes=self.config.jobs.deadline_minutes,
            **fields,
        )


def submit(job: Job, given: Input) -> Job:
    client.start()
    arguments = {"job": job.model_dump(mode="json"), "input": given.model_dump(mode="json")}
    return Job.model_validate(client.call("submit", **arguments))


def ask_about(operation: str, job_id: str, **arguments: object) -> Job:
    return Job.model_validate(client.call(operation, id=job_id, **arguments))


def _remembered(session: str) -> dict[str, Any]:
    return home.read_json(sessions.path_of(session)) if session else {}
