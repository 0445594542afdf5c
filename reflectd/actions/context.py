"""Where a command runs: its project, its settings and the session behind it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reflectd import hosts
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.hosts import events
from reflectd.jobs.offers import Caller
from reflectd.jobs.record import Input, Job
from reflectd.sessions import record as sessions
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import daemon_client


@dataclass
class Context:
    project: Project
    cwd: str
    caller: Caller

    @classmethod
    def here(cls) -> "Context":
        host, session, client_pid = events.caller(os.environ)
        project = projects.find(".", sessions.started_in(host, session))
        return cls(project, os.getcwd(), Caller(session, client_pid, host.name))

    @cached_property
    def config(self) -> Config:
        return load_config(self.project)

    @property
    def transcript(self) -> Path | None:
        if (known := sessions.peek(self.caller.session)) and known.transcript:
            return Path(known.transcript)
        return hosts.named(self.caller.host).transcripts.of_session(self.caller.session)

    def new_job(self, model: str, **fields: Any) -> Job:
        """A job runs on the host that asks for it."""
        if fields.get("backend") != "api":
            model = hosts.named(self.caller.host).agents.model(model, os.environ)
        return Job(
            project_id=self.project.id,
            root=str(self.project.root),
            worktree=self.project.worktree,
            cwd=self.cwd,
            host=self.caller.host,
            session=self.caller.session,
            client_pid=self.caller.client_pid,
            deadline_minutes=self.config.jobs.deadline_minutes,
            model=model,
            **fields,
        )


def submit(job: Job, given: Input) -> Job:
    daemon_client.start()
    arguments = {"job": job.model_dump(mode="json"), "input": given.model_dump(mode="json")}
    return Job.model_validate(daemon_client.call("submit", **arguments))


def ask_about(operation: str, job_id: str, **arguments: object) -> Job:
    return Job.model_validate(daemon_client.call(operation, id=job_id, **arguments))
