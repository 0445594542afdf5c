"""Answers a client's mod, which asks what to show and what to put in the input box."""

from contextlib import suppress

from reflectd import hosts
from reflectd.daemon.supervisor import Env, Supervisor
from reflectd.hosts.events import Event, Sight
from reflectd.sessions import mod
from reflectd.system import processes
from reflectd.system.errors import ReflectdError
from reflectd.thinking import deliveries


def answer(supervisor: Supervisor, event: Event, env: Env) -> str:
    render = hosts.named(event.host).events.render_sight
    if render is None or event.client_pid is None or not event.attended:
        return ""
    for job_id in event.landed:
        with suppress(ReflectdError):  # pruned meanwhile
            supervisor.collect(job_id, "")
    rung = mod.hang_bell(event.client_pid, event.session)  # first, so that no change is missed
    client_started = processes.started(event.client_pid)
    jobs = [
        job
        for job in supervisor.all_jobs()
        if job.id not in event.landed and deliveries.is_for(job, event, client_started)
    ]
    for job in jobs:
        if job.state == "queued":  # a restart has lost its environment, and no waiter brings one
            supervisor.offer(job.project, env, event.host)
    bell = str(mod.bell(event.client_pid))
    return render(Sight(bell, rung, deliveries.status(jobs), deliveries.next_of(jobs)))


def follow_move(supervisor: Supervisor, event: Event) -> None:
    """Hands a client's jobs to the one that has taken over its conversation."""
    if event.moved_from is None or event.client_pid is None:
        return
    client_started = processes.started(event.moved_from)
    for job in supervisor.all_jobs():
        if job.for_prompt and job.is_of(event.moved_from, client_started):
            supervisor.adopt(job.id, event.session, event.client_pid)
