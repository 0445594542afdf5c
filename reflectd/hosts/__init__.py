"""The agents' clients. Nothing outside this package knows a host's formats, files or flags.

host.py says what a host supplies. Each host is a package, and has one line in the table below.
"""

from collections.abc import Mapping

from reflectd.hosts import claude, codex
from reflectd.hosts.host import Host as Host
from reflectd.system.errors import ReflectdError

BY_NAME = {
    "claude": claude.HOST,
    "codex": codex.HOST,
}
ALL = BY_NAME.values()
DEFAULT = claude.HOST


def named(name: str) -> Host:
    if name not in BY_NAME:
        raise ReflectdError(f"there is no host {name!r}; the hosts are: {', '.join(BY_NAME)}")
    return BY_NAME[name]


def caller(env: Mapping[str, str]) -> tuple[Host, str, int | None]:
    """The host, the session and the client whose agent runs this command. A shell has neither."""
    for host in ALL:
        session, client_pid = host.events.session_of_shell(env)
        if session:
            return host, session, client_pid
    return DEFAULT, "", None
