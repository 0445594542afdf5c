"""Where nothing may be recorded, though what the user has approved still holds.

Only the user's own settings switch their checks and rules off. A repository's file does not, and
neither does a typo.
"""

from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.config import loading, opting_out, raw
from reflectd.config.model import Config
from reflectd.store import projects
from reflectd.system.errors import ReflectdError
from reflectd.text import failures


class Pause(NamedTuple):
    kind: Literal["mistake", "opt-out", "visit", "excluded"]
    """A visit is that of a session which began elsewhere to a folder that is kept out."""
    cause: str
    settings: Config | None
    """The user's own, or None where they want nothing at all."""


def for_session(began: str, now_in: str) -> Pause | None:
    """It stores nothing."""
    try:
        settings = loading.load_config()
    except (ReflectdError, OSError) as error:
        return Pause("mistake", failures.explain(error), _last_wish(began))
    if cause := _why_unwanted(settings, began):
        return Pause("excluded", cause, None)
    try:
        # Another worktree may lack the file that opts out, so both count.
        for folder in dict.fromkeys((began, now_in)):
            if not loading.load_config(projects.peek(folder, began)).enabled:
                return Pause("opt-out", raw.PROJECT_FILE, settings)
    except (ReflectdError, OSError) as error:
        return Pause("mistake", failures.explain(error), settings)
    if file := opting_out.stray_file_over(Path(began).resolve()):
        return Pause("opt-out", str(file), settings)
    if now_in != began and (cause := opting_out.why_not_entered(now_in, began)):
        return Pause("visit", cause, settings)
    return None


def _last_wish(folder: str) -> Config | None:
    settings = loading.last_valid()
    return None if _why_unwanted(settings, folder) else settings


def _why_unwanted(settings: Config, folder: str) -> str:
    try:
        opting_out.require_not_excluded(settings.projects.exclude, settings.projects.only, folder)
    except opting_out.Excluded as error:
        return str(error)
    return "" if settings.enabled else f"`enabled` is false in {raw.path()}"
