"""Why the agent's reflectd commands stay in the sandbox, for the user and for the agent."""

import errno
import os
import shlex
import sys
from datetime import datetime
from pathlib import Path

from reflectd.hosts.codex import home, profiles, sandbox, transcripts
from reflectd.hosts.events import Event
from reflectd.store import projects
from reflectd.system import paths, processes
from reflectd.text import prompts

_OLD_RULES = "this session began before an upgrade, so saving from it needs a dialog; type /new"


def at_start(event: Event) -> list[str]:
    if not event.attended or event.source == "compact":
        return []
    transcript = Path(event.transcript)
    folder = home.folder_of(event.transcript)
    if denied := profiles.denied_in_session(transcript):
        return [denial(folder, projects.top_of(Path(event.cwd)), denied)]
    if event.source == "startup" and _has_older_rules(folder, transcript):
        return [_OLD_RULES]
    return []


def denial(folder: Path, root: Path, denied: list[str]) -> str:
    return (
        f"your Codex permission profile denies {_listed(denied)}, and any `deny` keeps reflectd "
        "in the sandbox, where it cannot save. Approve each save when Codex asks, or remove "
        f"every `deny` from the profile ({paths.shown(profiles.file_of(folder, root))})"
    )


def remedy(error: BaseException) -> str:
    """The sandbox mounts folders read-only on Linux. It denies a socket, and on macOS a write."""
    causes = {each.errno for each in (error, error.__context__) if isinstance(each, OSError)}
    session = os.environ.get("CODEX_SESSION_ID")
    if not session or not causes & {errno.EROFS, errno.EPERM}:
        return ""
    if processes.MARK in os.environ:  # reflectd's own agents are meant to stay in
        return ""
    folder = home.folder()
    if " ".join(sys.argv[1:3]) not in sandbox.allowed(folder):
        return prompts.render("prompts/codex-escalate")
    # Codex opens no dialog for a command that a rule allows, and no rule allows this form.
    asking = prompts.render("prompts/codex-ask", launcher=shlex.quote(str(home.launcher(folder))))
    transcript = transcripts.of_session(session)
    denied = profiles.denied_in_session(transcript) if transcript else []
    if denied:
        return prompts.render("prompts/codex-denied", denied=_listed(denied), asking=asking)
    return prompts.render("prompts/codex-sandbox", program=sandbox.program(folder), asking=asking)


def _has_older_rules(folder: Path, transcript: Path) -> bool:
    """A session loads the rules as it opens, which can be long before its first prompt."""
    if sandbox.is_outdated(folder):
        return True
    opened = home.opening(transcript).get("timestamp")
    if not opened or not sandbox.path(folder).exists():
        return False
    return sandbox.path(folder).stat().st_mtime > datetime.fromisoformat(opened).timestamp()


def _listed(denied: list[str]) -> str:
    first = paths.shown(Path(denied[0]))
    return first if len(denied) == 1 else f"{first} and {len(denied) - 1} more"
