"""Finding a transcript again by a path that was stored."""

from pathlib import Path

from reflectd import hosts


def transcript(stored: str, session: str) -> Path:
    """Where it is now. A host may move a session's file, as Codex does when it archives one."""
    path = Path(stored)
    if path.is_file():
        return path
    for host in hosts.ALL:
        found = host.transcripts.of_session(session)
        if found and found.name == path.name:
            return found
    return path
