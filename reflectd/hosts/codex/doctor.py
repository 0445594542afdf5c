"""What `doctor` looks at in Codex."""

from functools import partial
from pathlib import Path

from reflectd.hosts.codex import (
    env_file,
    hindrances,
    home,
    hooks_file,
    own_files,
    profiles,
    sandbox,
)
from reflectd.hosts.setup import ALLOWED_COMMANDS, Examination, Verdicts
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.text import jsonread

_REINSTALL = "run `reflectd install --host codex`"


def examinations(folder: Path) -> dict[str, Examination]:
    named = {"skills": _skills, "trust": _hooks, "editor": _editor, "sandbox": _sandbox}
    return {name: partial(examine, folder) for name, examine in named.items()}


def _skills(folder: Path, _: Project) -> Verdicts:
    if not own_files.is_installed(folder):
        yield "fail", f"not installed; {_REINSTALL}"
    elif outdated := [str(p.relative_to(home.ours(folder))) for p in own_files.outdated(folder)]:
        yield "fail", f"{', '.join(outdated[:3])} missing or out of date; {_REINSTALL}"
    else:
        yield "ok", str(home.ours(folder))


def _hooks(folder: Path, project: Project) -> Verdicts:
    jsonread.parse(files.read_exact(file := hooks_file.path(folder)), file)
    if missing := hooks_file.missing(folder):
        yield "fail", f"{file} lacks the {missing[0]} hook; {_REINSTALL}"
    elif hindrance := hooks_file.hindrance(
        folder, project.root, [*hooks_file.HOOKED, "PreToolUse"]
    ):
        yield "fail", hindrance
    else:
        yield "ok", "Codex trusts the hooks"


def _editor(folder: Path, _: Project) -> Verdicts:
    if env_file.is_in_place(files.read_exact(file := env_file.path(folder)), folder):
        yield "ok", "VISUAL opens the menu"
    else:
        yield "fail", f"VISUAL in {file} does not open the menu; {_REINSTALL}"


def _sandbox(folder: Path, project: Project) -> Verdicts:
    allowed = sandbox.allowed(folder)
    missing = [command for command in ALLOWED_COMMANDS if command not in allowed]
    if sandbox.is_outdated(folder):
        yield "fail", f"the allow rules in {sandbox.path(folder)} are out of date; {_REINSTALL}"
    elif missing:
        yield "fail", f"the allow rule for `reflectd {missing[0]}` is missing; {_REINSTALL}"
    elif denied := profiles.denied_by_settings(folder, project.root):
        yield "fail", hindrances.denial(folder, project.root, denied)
    else:
        yield "ok", "the allow rules are in place"
