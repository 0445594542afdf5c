"""Where reflectd is not wanted. Loads without pydantic, for the menu.

An attempt to opt out never leaves reflectd on: what is unclear counts as off, or raises.
"""

import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from reflectd.config import raw
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError

_SWITCHES = ("enabled", "enable", "disabled", "disable")
_YES = (True, "true", "yes", "on", "1", "t", "y")
_NO = (False, "false", "no", "off", "0", "f", "n")


class Excluded(ReflectdError):
    """`projects.exclude` or `projects.only` keeps reflectd out of a folder."""


def require_wanted(folder: str | Path = ".") -> None:
    """Ask before `projects.find`, which marks a repository and makes its data folder."""
    settings = raw.read()
    exclude, only = folders(settings, "exclude"), folders(settings, "only")
    real = Path(os.path.realpath(folder))
    _heed_files_around(real)
    if not exclude and not only:
        return
    places = [real, projects.main_checkout(real) or real]
    if match := _first_match(places, exclude):
        cause = f"projects.exclude names {match}"
    elif only and not _first_match(places, only):
        cause = "projects.only does not name it"
    else:
        return
    raise Excluded(f"nothing is done in {real}, because {cause}; see `reflectd config edit`")


def is_excluded(folder: str | Path = ".") -> bool:
    try:
        require_wanted(folder)
    except Excluded:
        return True
    return False


def is_switched_off(project: Project) -> bool:
    """By `enabled`, in the user's settings or the project's."""
    settings = [*raw.flatten(raw.read()).items(), *project_settings(project)]
    return any(says_off(key, value) for key, value in settings)


def says_off(key: str, value: object) -> bool:
    """A line added at the end of a file lands in its last table, so the table does not matter."""
    name = key.rpartition(".")[2]
    if name in ("enabled", "enable"):
        return value not in _YES
    return name in ("disabled", "disable") and value not in _NO


def project_settings(project: Project) -> list[tuple[str, Any]]:
    """What the project's own file says, flattened and not yet trusted.

    An untracked file is in no other worktree, so the main checkout's restrictions count too.
    """
    main = projects.main_checkout(project.root) if project.worktree else None
    inherited = _file_in(main) if main else {}
    inherited.pop("nudge.review_logs", None)
    return [*inherited.items(), *_file_in(project.root).items()]


def _file_in(folder: Path) -> dict[str, Any]:
    path = folder / raw.PROJECT_FILE
    if not os.path.lexists(path):
        return {}
    if not Path(os.path.realpath(path)).is_relative_to(folder):
        raise ReflectdError(f"{path} links to a file outside the project; replace it with a copy")
    if not path.is_file():
        raise ReflectdError(f"{path} is not a file; replace it with one, or remove it")
    settings, known = raw.flatten(raw.parse(files.read(path), path)), raw.flatten(raw.defaults())
    for key, value in settings.items():
        is_understood = key in (*known, "nudge") or key.rpartition(".")[2] in _SWITCHES
        is_exclusion = key.rpartition(".")[2] in ("exclude", "only") and value
        if is_exclusion or (not is_understood and value in (*_YES, *_NO)):
            raise ReflectdError(
                f"{path}: {key!r} is no setting here; to opt out, `enabled = false`"
            )
    return settings


def _heed_files_around(start: Path) -> None:
    """A file that is not at the project's top, such as a package's, can only keep reflectd out."""
    holders = [f for f in (start, *start.parents) if os.path.lexists(f"{f}/{raw.PROJECT_FILE}")]
    for folder in holders:
        if folder in (top := projects.top_of(start), projects.main_checkout(top)):
            continue
        try:
            is_off = any(says_off(key, value) for key, value in _file_in(folder).items())
        except (ReflectdError, OSError) as error:
            raise Excluded(f"nothing is done in {start}: {error}") from None
        if is_off:
            raise Excluded(f"nothing is done in {start}, because of {folder / raw.PROJECT_FILE}")


def folders(settings: dict[str, Any], key: str) -> list[str]:
    """`projects.exclude` or `projects.only`, as absolute paths."""
    table = settings["projects"]
    strays = [name for name in raw.flatten(settings) if name.rpartition(".")[2] == key]
    if not isinstance(table, dict) or len(table) > 2 or strays != [f"projects.{key}"]:
        raise raw.refusal("`exclude` and `only`, and nothing else, belong under [projects]")
    if not isinstance(table[key], list) or not all(isinstance(one, str) for one in table[key]):
        raise raw.refusal(f'projects.{key} should be a list of folders, such as ["~/clients"]')
    expanded = [os.path.expanduser(os.path.expandvars(one.strip())) for one in table[key]]
    for written, folder in zip(table[key], expanded, strict=True):
        if not os.path.isabs(folder) or "\0" in folder:
            raise raw.refusal(f"projects.{key} has {written!r}, which should begin with / or ~")
    return expanded


def _first_match(places: list[Path], named: list[str]) -> str:
    around = {str(folder) for place in places for folder in (place, *place.parents)}
    for name in named:
        real = os.path.realpath(name.removesuffix("/**").removesuffix("/*") or "/")
        if real in around or any(fnmatchcase(folder, real) for folder in around):
            return name
    return ""
