"""Answers what commands and jobs' processes ask through `daemon_client.call`."""

import json
import os
from contextlib import suppress

from pydantic import ValidationError

from reflectd.daemon.server import Request
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.store import formats, records
from reflectd.system.errors import ReflectdError
from reflectd.text import failures

_HEARTBEAT_SECONDS = 15  # a client takes twenty silent seconds for a stuck daemon


def answer(jobs: Supervisor, request: Request) -> str:
    try:
        result = _perform(jobs, request)
    except ValidationError as error:
        problem = records.first_problem(error)
        return json.dumps({"error": f"the daemon refused that job ({problem})"})
    except Exception as error:
        return json.dumps({"error": failures.explain(error)})
    if isinstance(result, Job):
        result = result.model_dump(mode="json")
    return json.dumps({"result": result})


def _perform(jobs: Supervisor, request: Request) -> object:
    arguments = None
    with suppress(ValueError, RecursionError):
        arguments = json.loads(request.body)
    match request.operation, arguments:
        case "ping", _:
            return os.getpid()
        case "submit", {"job": job, "input": given}:
            return _submit(jobs, Job.model_validate(job), Input.model_validate(given), request.env)
        case "claim", {"id": str(job_id), "pid": int(pid)}:
            return jobs.runner_of(job_id).claim(pid)
        case "hand-in", {"id": str(job_id), "outcome": outcome}:
            jobs.runner_of(job_id).hand_in(Outcome.model_validate(outcome))
            return None
    return _about_a_job(jobs, request, arguments)


def _about_a_job(jobs: Supervisor, request: Request, arguments: object) -> Job:
    match request.operation, arguments:
        case "look", {"id": str(job_id)}:
            return jobs.look(job_id)
        case "wait", {"id": str(job_id), "seen": str(seen)}:
            return jobs.wait(job_id, request.env, seen, _HEARTBEAT_SECONDS)
        case "release", {"id": str(job_id), **more}:
            return jobs.release(job_id, bool(more.get("holds_draft")))
        case "adopt", {"id": str(job_id), "session": str(session), "client_pid": int(pid)}:
            return jobs.adopt(job_id, session, pid)
        case "set-aside", {"id": str(job_id)}:
            return jobs.set_aside(job_id)
        case "collect", {"id": str(job_id), "target": str(target)}:
            return jobs.collect(job_id, target)
        case "cancel", {"id": str(job_id)}:
            return jobs.cancel(job_id)
    raise ReflectdError("the daemon does not know that request; run `reflectd install`")


def _submit(jobs: Supervisor, job: Job, given: Input, env: Env) -> Job:
    if job.format != formats.CURRENT:
        raise ReflectdError("the daemon is of another version of reflectd; try again")
    return jobs.submit(job, given, env)
