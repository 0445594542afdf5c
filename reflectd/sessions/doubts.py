"""What a session has to hear of, whether or not it is recorded."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reflectd import hook
from reflectd.config import exclusions, raw
from reflectd.hosts.events import Event
from reflectd.sessions import once
from reflectd.system import files
from reflectd.system.errors import ReflectdError

_UNCHECKED = "a subagent's call went through unchecked; `reflectd status` says why"


def at(event: Event, project_id: str = "", unsent_rules: Iterable[str] = ()) -> list[once.News]:
    if not event.attended or event.subagent or event.kind not in ("start", "stop"):
        return []
    found = []
    with suppress(ReflectdError, OSError):  # a broken config has a line of its own
        exclusions.require_valid(settings := raw.read())
        found += [once.ever(line) for line in exclusions.mistakes(settings)]
    if event.kind == "stop":
        found += [once.ever(line, about=project_id) for line in unsent_rules]
        if (mark := _untold(event.session)).exists():
            found.append(once.News(_UNCHECKED, mark=mark))
    return list(filter(None, found))


def note_unchecked(event: Event) -> None:
    """For a subagent's call, whose line the host would not show."""
    with suppress(OSError):
        files.write(_untold(event.session), "")


def _untold(session: str) -> Path:
    return Path(os.fsdecode(hook.data_folder() + hook.told_mark(session.encode()) + hook.UNTOLD))
