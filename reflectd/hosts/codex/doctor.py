"""What `doctor` looks at in Codex, beyond whether the items are in place."""

from functools import partial
from pathlib import Path

from reflectd.hosts.codex import hindrances, hooks_file, profiles, sandbox
from reflectd.hosts.verdicts import Examination, Verdicts
from reflectd.store.projects import Project

_REINSTALL = "run `reflectd install --host codex`"


def examinations(folder: Path) -> dict[str, Examination]:
    return {"trust": partial(_trust, folder), "sandbox": partial(_sandbox, folder)}


def _trust(folder: Path, project: Project) -> Verdicts:
    if hindrance := hooks_file.hindrance(folder, project.root, [*hooks_file.HOOKED, "PreToolUse"]):
        yield "fail", hindrance
    else:
        yield "ok", "Codex trusts the hooks"


def _sandbox(folder: Path, project: Project) -> Verdicts:
    if sandbox.is_outdated(folder):
        yield "fail", f"the allow rules in {sandbox.path(folder)} are out of date; {_REINSTALL}"
    elif missing := sandbox.missing(folder):
        yield "fail", f"the allow rule for `reflectd {missing[0]}` is missing; {_REINSTALL}"
    elif denied := profiles.denied_by_settings(folder, project.root):
        yield "fail", hindrances.denial(folder, project.root, denied)
    else:
        yield "ok", "the allow rules are in place"
