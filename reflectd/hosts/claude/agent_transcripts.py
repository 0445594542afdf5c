"""The transcripts that an interactive agent leaves. Each `/clear` in its window starts another."""

import uuid
from datetime import timedelta
from pathlib import Path

from reflectd.conversation.reader import Reader
from reflectd.hosts.agents import Usage
from reflectd.hosts.claude import home, transcripts
from reflectd.store import records

_JUST_NOW = timedelta(seconds=3)


class AgentTranscripts:
    def __init__(self) -> None:
        self.first = home.AGENT_SESSION_PREFIX + str(uuid.uuid4())[8:]
        self._current = self.first
        self._own = [self.first]
        self._looked = records.now()

    def follow(self, client_pid: int) -> None:
        """A session that `/resume` has opened is older than the last look, and is the user's."""
        since = self._looked - _JUST_NOW
        self._looked = records.now()
        session = home.session_of_client(client_pid)[0]
        if session in ("", self._current):
            return
        self._current = session
        path = transcripts.of_session(session)
        entries = Reader(path, transcripts.parser(subagents=False)) if path else ()
        if session not in self._own and not any(e.at and e.at < since for e in entries):
            self._own.append(session)

    def usage(self) -> Usage | None:
        """None until the client has left each session, which is when it writes the cost."""
        costs = [transcripts.cost(path) for path in self._paths()]
        return Usage(sum(filter(None, costs))) if costs and None not in costs else None

    def set_aside(self) -> list[Path]:
        """Among the project's own, `claude --continue` would take these for the user's last."""
        folder = home.folder() / "projects" / "reflectd-agents"
        paths = self._paths()
        if paths:
            folder.mkdir(mode=0o700, exist_ok=True)
        return [path.rename(folder / path.name) for path in paths]

    def _paths(self) -> list[Path]:
        return list(filter(None, map(transcripts.of_session, self._own)))
