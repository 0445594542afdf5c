"""Where a command runs: its project, its settings and the session behind it."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.config.model import Config
from reflectd.hosts import excluded_work
from reflectd.sessions import record as sessions
from reflectd.sessions.caller import Caller
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError


class Context:
    def __init__(
        self, project: Project, cwd: str, caller: Caller, env: Mapping[str, str] = os.environ
    ) -> None:
        self.project = project
        self.cwd = cwd
        self.caller = caller
        self.env = env

    @classmethod
    def here(cls) -> "Context":
        host, session, client_pid = hosts.caller(os.environ)
        started_in = sessions.started_in(host, session) if session else ""
        opting_out.require_wanted(started_in or ".")
        if started_in and (cause := opting_out.why_not_entered(".", started_in)):
            raise opting_out.Excluded(cause)
        project = projects.find(".", started_in)
        return cls(project, os.getcwd(), Caller(session, client_pid, host.name))

    @classmethod
    def even_if_paused(cls, *, or_excluded: bool = False) -> "Context":
        """For seeing a check and switching it off, which has to work wherever a check does."""
        try:
            return cls.here()
        except ReflectdError as error:
            if type(error) is opting_out.Excluded and not or_excluded:
                raise
            return cls(projects.peek(), os.getcwd(), Caller())

    def require_recording(self) -> None:
        """Before an agent's words are stored. It was told to save them before anything changed."""
        if not self.caller.session:
            return
        if not self.config.enabled:
            raise opting_out.Excluded("reflectd is switched off here, so nothing is saved")
        path = self.transcript
        if path and path.is_file() and excluded_work.is_under_way(path):
            raise opting_out.Excluded("this work is in an excluded folder, so nothing is saved")

    @cached_property
    def config(self) -> Config:
        return load_config(self.project)

    @property
    def transcript(self) -> Path | None:
        if (known := sessions.peek(self.caller.session)) and known.transcript:
            return Path(known.transcript)
        return hosts.named(self.caller.host).transcripts.of_session(self.caller.session)
