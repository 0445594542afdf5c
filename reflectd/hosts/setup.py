"""Hooking reflectd into a host, checking that, and undoing it.

A user may keep several config folders for one host, so an install is a host and a folder.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from reflectd import hosts
from reflectd.hosts import Host

if TYPE_CHECKING:
    from reflectd.store.projects import Project

# What an agent may run with no dialog. None of these writes in the project.
ALLOWED_COMMANDS = (
    *("seed add", "seed list", "seed show"),
    *("rule list", "rule propose"),
    *("check add", "check test", "check list", "check show"),
    *("task start", "task phase", "task defect", "task fix", "task show"),
)
REINSTALL = "run `reflectd install`"

Level = Literal["ok", "warn", "fail"]
Verdicts = Iterator[tuple[Level, str]]
"""What one of doctor's examinations finds. Whatever is not ok names its remedy."""
Examination = Callable[["Project"], Verdicts]


class Setup(Protocol):
    AFTER_INSTALL: str
    """What the user has to expect or do in the client, if anything."""

    def folder(self, env: Mapping[str, str]) -> Path:
        """The config folder of a client that has this environment."""

    def location(self, folder: Path) -> Path:
        """Where the hooks and skills go, for `install --json`."""

    def is_installed(self, folder: Path) -> bool: ...

    def changes(self, folder: Path) -> list[str]:
        """What `install` would do, as lines for the user. It raises whatever `install` would."""

    def install(self, folder: Path) -> None:
        """It keeps a `Receipt`, writes through `files`, and may be repeated."""

    def removals(self, folder: Path) -> list[str]:
        """As `changes`, for `uninstall`."""

    def uninstall(self, folder: Path) -> list[Path]:
        """It deletes only files, which can be put back, and returns the folders that may go."""

    def refresh(self, folder: Path) -> None:
        """Rewrites reflectd's own files after an upgrade or a change to a prompt.

        It grants the agent nothing, and leaves alone what another copy of reflectd installed.
        """

    def allows(self, folder: Path, command: str) -> bool:
        """Whether the agent can run a command such as "rule propose" with no dialog."""

    def examinations(self, folder: Path) -> Mapping[str, Examination]:
        """By the name that `doctor` shows."""

    def echo(self, folder: Path, word: str) -> tuple[list[str], str] | None:
        """The hook's command as it is registered, and the payload of an echo event."""

    def sandbox_remedy(self, error: BaseException) -> str:
        """The way out, if `error` is this host's sandbox refusing its agent a write."""

    def invocation(self, skill: str) -> str:
        """What the user types to start one of the skills."""

    def known_folders(self, folder: Path) -> Iterable[str]:
        """Those that the client remembers being started in."""


def installed(env: Mapping[str, str] = os.environ) -> list[Host]:
    return [host for host in hosts.ALL if host.setup.is_installed(host.setup.folder(env))]


def agent_may_run(host: Host, command: str, env: Mapping[str, str]) -> bool:
    return host.setup.allows(host.setup.folder(env), command)


def sandbox_remedy(error: BaseException) -> str:
    return next(filter(None, (host.setup.sandbox_remedy(error) for host in hosts.ALL)), "")


def invocation(skill: str) -> str:
    """As the user types it in the first host that is installed."""
    return (installed() or hosts.ALL)[0].setup.invocation(skill)
