"""Who runs a command or asks for a job."""

from typing import NamedTuple

from reflectd import hosts


class Caller(NamedTuple):
    """A session or, with neither a session nor a pid, a shell."""

    session: str = ""
    client_pid: int | None = None
    host: str = hosts.DEFAULT.name
