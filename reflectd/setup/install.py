"""Installing and uninstalling, apart from what each host does to its own files."""

import os
import time

from reflectd.config import raw
from reflectd.hosts import Host, hook_script
from reflectd.hosts.receipt import installs
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.setup import service
from reflectd.system import daemon_client


def install(host: Host) -> None:
    hook_script.write(host)
    host.setup.install(host.setup.folder(os.environ))
    raw.write_defaults_if_missing()


def refresh() -> None:
    """After an upgrade or a change to a prompt."""
    for host, folder in installs():
        hook_script.write(host)
        host.setup.refresh(folder)


def unfinished_jobs() -> list[Job]:
    """Newest first, so that cancelling one starts none of those queued behind it."""
    return [job for job in jobs.listed() if not job.is_over]


def uninstall(host: Host) -> None:
    host.setup.uninstall(host.setup.folder(os.environ))
    _cancel_jobs()
    service.remove()
    daemon_client.stop()


def _cancel_jobs() -> None:
    """A job would go on spending, and it or its watcher would start the daemon again."""
    if unfinished := unfinished_jobs():
        for job in unfinished:
            daemon_client.call("cancel", id=job.id)
        time.sleep(1)  # for the watchers to hear of it
