"""Uninstalling from some hosts or config folders, and leaving the others at work."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import Host, call_hook, hook_script, receipt
from reflectd.hosts.receipt import Install
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.setup import install, service
from reflectd.system import daemon_client, files, paths


class Removal(NamedTuple):
    going: list[Install]
    staying: list[Install]
    hosts_left: set[str]
    """It also names those with an install whose folder is not known."""

    @property
    def jobs(self) -> list[Job]:
        """Newest first, so that cancelling one starts none of those queued behind it."""
        folders = {str(folder) for _, folder in self.going}
        unfinished = (job for job in jobs.listed() if not job.is_over)
        return [j for j in unfinished if j.host not in self.hosts_left or j.host_folder in folders]


def plan(named: list[Host]) -> Removal:
    """With none named, all in this environment. But whoever has several config folders for a host
    means the one that their environment names, and nothing else."""
    every, here = receipt.installs(), [Install.here(host) for host in hosts.ALL]
    with_several = {each.host for each in every if each not in here}
    touched = [each.host for each in here if each in every or paths.receipt(each.folder).exists()]
    chosen = named or sorted(with_several) or touched or [hosts.DEFAULT]
    going = [Install.here(host) for host in chosen]
    # Config folders that share one plugin through a link cannot be told apart.
    going += [e for e in every if e not in going and _location(e) in map(_location, going)]
    going.sort(key=lambda each: not paths.receipt(each.folder).exists())
    staying = [each for each in every if each not in going]
    left = {each.host.name for each in staying} | receipt.hosts_in_unknown_folders()
    return Removal(going, staying, left)


def _location(each: Install) -> Path:
    return each.host.setup.location(each.folder).resolve()


def uninstall(removal: Removal) -> None:
    is_last, emptied = not removal.hosts_left, []
    with install.changing():
        for host, folder in removal.going:
            is_hosts_last = host.name not in removal.hosts_left
            emptied += call_hook.take_out_all(host, None if is_hosts_last else folder)
            emptied += host.setup.uninstall(folder)
            if is_hosts_last:
                files.delete(hook_script.path(host))
        # A job would go on spending, and it or its watcher would start the daemon again.
        for job in removal.jobs:
            daemon_client.call("cancel", id=job.id)
        if is_last:
            service.remove()
            daemon_client.stop()
    for folder in sorted(emptied, reverse=True):
        with suppress(OSError):  # the user has put something of their own there
            folder.rmdir()
