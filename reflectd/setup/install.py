"""Installing, apart from what each host does to its own files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from reflectd import hosts
from reflectd.checks import approvals
from reflectd.config import raw
from reflectd.hosts import Host, installer, setup, spool
from reflectd.hosts.receipt import Install, installs
from reflectd.setup import service
from reflectd.store import projects
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


class Choice(NamedTuple):
    wanted: list[Install]
    offered: list[Install]
    """Those on this machine that the user has not asked for."""


def choose(named: list[Host]) -> Choice:
    """With none named: those installed before, and the first host that is on this machine."""
    if named:
        return Choice([Install.here(host) for host in named], [])
    present = [host for host in hosts.ALL if host.setup.program(os.environ, None)]
    wanted = {*setup.installed(), *present[:1]} or {hosts.DEFAULT}
    return Choice(
        [Install.here(host) for host in hosts.ALL if host in wanted],
        [Install.here(host) for host in present if host not in wanted],
    )


def is_any_check_on() -> bool:
    return any(approvals.ids(whose) for whose in (None, *projects.known()))


@contextmanager
def changing() -> Iterator[None]:
    """All of the change or none, and no refresh by the daemon in the middle of it."""
    with files.lock(paths.data() / "plugin.lock"), files.all_or_nothing():
        yield


def install(wanted: list[Install], *, as_service: bool = False) -> None:
    with changing():
        for host, folder in wanted:
            installer.install(host, folder)
        files.make_folder(spool.folder())  # a sandbox opens only a folder that is there
        raw.write_defaults_if_missing()
        if as_service:
            service.write()


def left_to_add(installed: list[Install]) -> dict[str, str]:
    """What the read-only files lack, by their paths."""
    found = (each for install in installed for each in installer.left_to_add(*install).items())
    return {str(path): text for path, text in found}


def describe(to_add: dict[str, str]) -> Iterator[str]:
    for path, text in to_add.items():
        yield f"\n{paths.shown(path)} is read-only. Add this to it, wherever it is made:\n{text}"


def refresh() -> None:
    """After an upgrade or a change to a prompt. A folder that fails holds up no other."""
    failure = None
    for host, folder in installs():
        try:
            with changing():
                if host.setup.is_installed(folder):  # an uninstall may have held the lock
                    installer.refresh(host, folder)
        except (ReflectdError, OSError) as error:
            failure = error
    if failure:
        raise failure
