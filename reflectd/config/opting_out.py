"""Where reflectd is not wanted.

An attempt to opt out never leaves reflectd on: what is unclear counts as off, or raises.
"""

import os
from pathlib import Path
from typing import Any

from reflectd.config import exclusions, raw, validation
from reflectd.config.model import Projects
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError

_SWITCHES = ("enabled", "enable", "disabled", "disable")
_YES = (True, "true", "yes", "on", "1", "t", "y")
_NO = (False, "false", "no", "off", "0", "f", "n")


class Excluded(ReflectdError):
    """The settings, or a file that opts out, keep reflectd out of a folder."""


class OptedOut(Excluded):
    """By a file in a subfolder, or above the project. The user's checks and rules still hold."""

    def __init__(self, folder: Path, file: Path) -> None:
        super().__init__(f"nothing is recorded in {folder}, because of {file}")
        self.file = file


def named_folders() -> Projects:
    """`projects.exclude` and `projects.only`, which hold even while another setting is wrong."""
    return validation.projects_in(raw.text())


def require_wanted(folder: str | Path = ".") -> None:
    """Ask before `projects.find`, which marks a repository and makes its data folder."""
    named = named_folders()
    require_not_excluded(named.exclude, named.only, folder)
    real = Path(os.path.realpath(folder))
    if file := stray_file_over(real):
        raise OptedOut(real, file)


def require_not_excluded(exclude: list[str], only: list[str], folder: str | Path) -> None:
    if not exclude and not only:
        return
    real = Path(os.path.realpath(folder))
    places = [real, projects.main_checkout(real) or real]
    excluded = exclusions.Folders(exclude)
    if entry := excluded.entry_for(places[0]) or excluded.entry_for(places[1]):
        cause = f"projects.exclude names {entry}"
    elif only and not any(exclusions.is_allowed_by(only, place) for place in places):
        cause = "projects.only does not name it"
    else:
        return
    raise Excluded(f"nothing is done in {real}, because {cause}; see `reflectd config edit`")


def why_not_entered(folder: str, began: str) -> str:
    """Why a session that `began` elsewhere may store nothing of its work in `folder`, if so.

    `projects.only` has no say, for every session touches files outside its project.
    """
    if "\0" in folder:
        return ""
    try:
        require_not_excluded(named_folders().exclude, [], folder)
    except Excluded as error:
        return str(error)
    real = Path(os.path.realpath(folder))
    for holder in _holders(real):
        if not Path(os.path.realpath(began)).is_relative_to(holder) and _opts_out(holder):
            return f"nothing is recorded in {real}, because of {holder / raw.PROJECT_FILE}"
    return ""


def visit_mark(session: str) -> Path:
    """It is there while the session is in such a folder. A host does not tell its editor that."""
    return paths.data() / "run" / f"visit-{session}"


def notice(file: str) -> str:
    """What a repository's opt-out means for the user."""
    return (
        f"{file} switches recording and nudges off here. Your own checks and rules stay on: "
        "`reflectd check off ID` ends a check, and the setting projects.exclude ends all"
    )


def is_excluded(folder: str | Path = ".") -> bool:
    try:
        require_wanted(folder)
    except Excluded:
        return True
    return False


def is_switched_off(project: Project) -> bool:
    """By `enabled`, in the user's settings or the project's."""
    settings = [*raw.written().items(), *project_settings(project)]
    return any(says_off(key, value) for key, value in settings)


def is_off_everywhere() -> bool:
    """Checks and rules too. A misplaced switch is a typo, which pauses only the recording."""
    return says_off("enabled", raw.written().get("enabled", True))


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
    settings = raw.flatten(raw.parse(files.read(path), path))
    known = raw.flatten(raw.defaults())
    for key, value in settings.items():
        is_understood = key in (*known, "nudge") or key.rpartition(".")[2] in _SWITCHES
        is_exclusion = key.rpartition(".")[2] in ("exclude", "only") and value
        if is_exclusion or (not is_understood and value in (*_YES, *_NO)):
            raise ReflectdError(
                f"{path}: {key!r} is no setting here; to opt out, `enabled = false`"
            )
    return settings


def stray_file_over(folder: Path) -> Path | None:
    """A file that is not at the project's top, such as a package's, can only opt out."""
    for holder in _holders(folder):
        top = projects.top_of(folder)
        if holder not in (top, projects.main_checkout(top)) and _opts_out(holder):
            return holder / raw.PROJECT_FILE
    return None


def _holders(folder: Path) -> list[Path]:
    around = (folder, *folder.parents)
    return [each for each in around if os.path.lexists(f"{each}/{raw.PROJECT_FILE}")]


def _opts_out(folder: Path) -> bool:
    try:
        return any(says_off(key, value) for key, value in _file_in(folder).items())
    except (ReflectdError, OSError):
        return True
