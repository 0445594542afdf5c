"""The daemon's child, which checks a request from the spool and runs its command."""

import io
import os
import sys
from pathlib import Path

import click

from reflectd import hosts
from reflectd.cli import reflectd, spoolable
from reflectd.config import opting_out
from reflectd.hosts import spool
from reflectd.sessions import record as sessions
from reflectd.store import projects
from reflectd.system.errors import ReflectdError


def run() -> int:
    request = spool.parse(sys.stdin.buffer.read())
    try:
        command = spoolable.parse(request.arguments)
    except (click.ClickException, click.exceptions.Exit):
        raise ReflectdError("that is no command to run") from None
    if not command.is_allowed:
        raise ReflectdError("that command is not run for the sandbox")
    os.chdir(_folder(Path(os.path.realpath(request.cwd))))
    sys.stdin = io.TextIOWrapper(io.BytesIO(request.input.encode()))
    reflectd(request.arguments, prog_name="reflectd")
    return 0


def _folder(claimed: Path) -> Path:
    """The session decides the project. The request only says where in it the agent is."""
    host, session, _ = hosts.caller(os.environ)
    started_in = sessions.started_in(host, session)
    if not os.path.isdir(started_in):
        raise ReflectdError(
            "nothing was saved, for there is no record or transcript of the session"
        )
    opting_out.require_wanted(started_in)
    if cause := opting_out.why_not_entered(str(claimed), started_in):
        raise opting_out.Excluded(cause)
    if claimed.is_dir() and projects.find(claimed, started_in).inside(claimed):
        return claimed
    return Path(started_in)
