"""Making a job, handing it to the daemon, and asking after it."""

import os
from pathlib import Path
from typing import Any

from reflectd import hosts
from reflectd.hosts import Host
from reflectd.jobs import prices, record
from reflectd.jobs.kind import Kind
from reflectd.jobs.record import Input, Job
from reflectd.sessions import record as sessions
from reflectd.sessions.context import Context
from reflectd.system import daemon_client, processes


def new(context: Context, kind: Kind, model: str, **fields: Any) -> Job:
    host = _host(context)
    caller = context.caller
    agents = host.require_agents()
    if fields.get("backend") != "api":
        model = agents.model(model, context.env)
    job = Job(
        action=kind.action,
        agent=kind.agent,
        noun=kind.noun,
        doing=kind.doing,
        for_prompt=kind.land is not None,
        project_id=context.project.id,
        root=str(context.project.root),
        worktree=context.project.worktree,
        cwd=_folder(context, host),
        host=host.name,
        host_folder=str(host.setup.folder(context.env)),
        session=caller.session,
        client_pid=caller.client_pid,
        model=model,
        place=context.config.agents.place,
        deadline_minutes=context.config.jobs.deadline_minutes,
        **fields,
    )
    if job.for_prompt:
        job.terminal = processes.terminal_of(caller.client_pid or os.getpid())
    if job.mode == "interactive":
        job.result_file = str(record.results() / job.id / "result.md")
    job.price = prices.for_job(job, context.env, context.config)
    return job


def _host(context: Context) -> Host:
    """A job runs on the host that asks for it. A shell falls back on any that is there."""
    asking = hosts.named(context.caller.host)
    if context.caller.session or context.caller.client_pid:
        return asking
    for host in (asking, *hosts.ALL):
        if host.agents and host.setup.program(context.env, None):
            return host
    return asking


def _folder(context: Context, host: Host) -> str:
    """A session keeps the settings of the folder that it began in, wherever it has gone since."""
    began = sessions.started_in(host, context.caller.session)
    is_here = began and Path(began).is_dir() and context.project.inside(began)
    return began if is_here else context.cwd


def submit(job: Job, given: Input) -> Job:
    daemon_client.start()
    arguments = {"job": job.model_dump(mode="json"), "input": given.model_dump(mode="json")}
    return Job.model_validate(daemon_client.call("submit", **arguments))


def ask_about(operation: str, job_id: str, **arguments: object) -> Job:
    return Job.model_validate(daemon_client.call(operation, id=job_id, **arguments))


def current(job: Job) -> Job:
    """The daemon knows more of an unfinished job than its record does."""
    return job if job.is_over else ask_about("look", job.id)


def when_changed(job: Job) -> Job:
    """The daemon answers as the state changes, and now and then to show that it lives."""
    return ask_about("wait", job.id, seen=job.state)
