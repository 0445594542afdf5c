"""Uninstalling from some hosts or config folders, and leaving the others at work."""

from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import Host, call_hook, hook_script, installer, launcher, receipt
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
    every = receipt.installs()
    going = [Install.here(host) for host in named or _meant(every)]
    # Config folders that share one plugin through a link cannot be told apart.
    locations = {_location(each) for each in going}
    going += [each for each in every if each not in going and _location(each) in locations]
    going.sort(key=lambda each: not paths.receipt(each.folder).exists())
    staying = [each for each in every if each not in going]
    left = {each.host.name for each in staying} | receipt.hosts_in_unknown_folders()
    return Removal(going, staying, left)


def _meant(every: list[Install]) -> list[Host]:
    """All in this environment.

    But whoever has several config folders for a host means the one that their environment names,
    and nothing else.
    """
    here = [Install.here(host) for host in hosts.ALL]
    with_several = {each.host for each in every if each not in here}
    if with_several:
        return [host for host in hosts.ALL if host in with_several]
    touched = [each.host for each in here if each in every or paths.receipt(each.folder).exists()]
    return touched or [hosts.DEFAULT]


def _location(each: Install) -> Path:
    return each.host.setup.location(each.folder).resolve()


def uninstall(removal: Removal) -> None:
    emptied = []
    with install.changing():
        for host, folder in removal.going:
            if host.name in removal.hosts_left:
                emptied += call_hook.take_out_of_folder(host, folder)
            else:
                emptied += call_hook.take_out_all(host)
                files.delete(hook_script.path(host.name))
            emptied += installer.uninstall(host, folder)
        # A job would go on spending, and it or its watcher would start the daemon again.
        for job in removal.jobs:
            daemon_client.call("cancel", id=job.id)
        if not removal.hosts_left:
            files.delete(launcher.path())
            service.remove()
            daemon_client.stop()
    files.remove_if_empty(sorted(emptied, reverse=True))
