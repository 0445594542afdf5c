"""Every check that a project has: its files, its drafts, the user's own, and what is approved."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import approvals, file_format, slips, told, vetting
from reflectd.checks.approvals import Approval, Scope
from reflectd.checks.definition import Definition, Refused
from reflectd.store import projects, records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError, Suspected
from reflectd.text import failures

FOLDER = ".reflectd/checks"
ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_MOST_BYTES = 2**16


class Check(NamedTuple):
    id: str
    scope: Scope
    file: Path
    """What `check on` would approve: a draft if there is one, and else the check's own file."""
    text: str = ""
    definition: Definition | None = None
    """None if the file is broken or gone."""
    on: bool = False
    approval: Approval | None = None
    approved: Definition | None = None
    problem: str = ""
    is_draft: bool = False
    """A project's check, or a new version of one, that is not in the repository yet."""
    suspects: tuple[str, ...] = ()
    """What looks like a secret in it, if that is its problem."""
    is_turned_down: bool = False
    """The user has switched this version off."""

    @property
    def latest(self) -> Definition:
        return self.definition or self.approved or Definition()

    @property
    def says(self) -> str:
        return self.latest.says

    @property
    def rule(self) -> str:
        return self.latest.rule

    @property
    def change(self) -> str:
        """How its file differs from what is enforced: "changed", "deleted", or not at all."""
        if not self.approved or self.definition == self.approved:
            return ""
        return "changed" if os.path.lexists(self.file) else "deleted"

    @property
    def waits(self) -> bool:
        """It is off, or has changed since it was switched on."""
        return self.definition is not None and (bool(self.change) or not self.on)

    @property
    def awaits_a_yes(self) -> bool:
        return self.waits and not self.is_turned_down

    @property
    def is_in_repository(self) -> bool:
        return self.scope == "project" and not self.is_draft

    @property
    def is_undecided(self) -> bool:
        """It is the team's, and this user has said neither yes nor no."""
        is_decided = self.on or self.is_turned_down
        return self.is_in_repository and self.definition is not None and not is_decided


def owner(project: Project, scope: Scope) -> Project | None:
    return None if scope == "user" else project


def own_file(project: Project, scope: Scope, check_id: str) -> Path:
    if scope == "project":
        return project.root / FOLDER / f"{check_id}.toml"
    return draft_file(project, scope, check_id)


def draft_file(project: Project, scope: Scope, check_id: str) -> Path:
    """A check that stays out of the repository is its own draft."""
    name = "drafts" if scope == "project" else scope
    return approvals.home(owner(project, scope)) / name / f"{check_id}.toml"


def listed(project: Project, *, verify: bool = False) -> list[Check]:
    """With `verify` the patterns are vetted too, which loads their libraries."""
    found = {check.id: check for check in _of_owner(project, None)}
    for check in _of_owner(project, project):
        if check.id in found:
            problem = f"{check.file} has the name of one of your own checks; rename it"
            check = check._replace(id=f"{check.id}.toml", definition=None, problem=problem)
        found[check.id] = check
    checks = sorted(
        _with_decisions(project, found.values()), key=lambda check: (not check.on, check.id)
    )
    if verify:
        return [_verified(project, check) for check in checks]
    return checks


def waiting(project: Project) -> list[Check]:
    """The sound ones that the user could switch on."""
    return [check for check in listed(project, verify=True) if check.waits]


def get(project: Project, prefix: str) -> Check:
    """By its id, by its rule's id if that rule has no other check, or by the start of its id."""
    known = {check.id.lower(): check for check in listed(project)}
    if exact := known.get(prefix.strip().lower()):
        return _verified(project, exact)
    of_rule = [check for check in known.values() if check.rule == prefix]
    if prefix and len(of_rule) == 1:
        return _verified(project, of_rule[0])
    return _verified(project, known[records.match_id("check", prefix, known)])


def _with_decisions(project: Project, checks: Iterable[Check]) -> Iterator[Check]:
    turned_down = {whose: told.turned_down(whose) for whose in (project, None)}
    for check in checks:
        version = turned_down[owner(project, check.scope)].get(check.id)
        is_same = version is not None and version == told.version_of(check.definition)
        yield check._replace(is_turned_down=is_same and not check.on)


def _of_owner(project: Project, whose: Project | None) -> Iterator[Check]:
    scopes: tuple[Scope, ...] = ("project", "private") if whose else ("user",)
    found: dict[str, Check] = {}
    for scope in scopes:
        for place in (own_file, draft_file):
            for path in _files(place(project, scope, "any").parent):
                namesake = found.get(path.stem)
                if namesake and namesake.scope != scope:
                    problem = f"{namesake.file} has the name of one of your own checks"
                    yield Check(path.name, "project", namesake.file, problem=problem)
                is_draft = scope == "project" and place is draft_file
                found[path.stem] = Check(path.stem, scope, path, is_draft=is_draft)
    for check_id in approvals.ids(whose):
        found[check_id] = _approved(project, whose, check_id, found.get(check_id))
    yield from map(read, found.values())


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.toml") if not path.name.startswith("."))


def _approved(project: Project, whose: Project | None, check_id: str, check: Check | None) -> Check:
    try:
        approval, approved = approvals.load(whose, check_id)
    except (ReflectdError, OSError) as error:
        scope: Scope = "project" if whose else "user"
        check = check or Check(check_id, scope, own_file(project, scope, check_id))
        return check._replace(on=True, problem=f"it is not enforced: {failures.explain(error)}")
    if check is None:
        check = Check(check_id, approval.scope, _file_elsewhere(project, check_id, approval))
    return check._replace(on=True, approval=approval, approved=approved)


def _file_elsewhere(project: Project, check_id: str, approval: Approval) -> Path:
    """A project's check that this worktree lacks may be in another. Else, where it should be."""
    path = own_file(project, approval.scope, check_id)
    if approval.scope != "project":
        return path
    for root in (approval.worktree, projects.main_checkout(project.root)):
        if root and os.path.lexists(there := Path(root, FOLDER, path.name)):
            return there
    return path


def read(check: Check) -> Check:
    path = check.file
    if not os.path.lexists(path):
        return check
    try:
        if not ID.fullmatch(check.id):
            raise ReflectdError(f"{path}: name it with a-z, 0-9 and dashes, as in no-npm.toml")
        # A clone could bring a link to a secret or to a device.
        if check.is_in_repository and not path.resolve().is_relative_to(path.parents[2].resolve()):
            raise ReflectdError(f"{path} links out of the project; replace it with a copy")
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            raise ReflectdError(f"{path} should be a file of at most {_MOST_BYTES:,} bytes")
        text = files.read(path)
        return check._replace(text=text, definition=file_format.parse(text))
    except Refused as error:
        return check._replace(problem=f"{path}: {error}")
    except (ReflectdError, OSError, RuntimeError) as error:
        return check._replace(problem=str(error))


def refuse_secrets(check: Check) -> None:
    """Raises the problem of a verified check, if it is one that the user can lift."""
    if check.suspects:
        raise Suspected(check.problem, list(check.suspects))


def _verified(project: Project, check: Check) -> Check:
    try:
        if check.definition:
            vetting.vet(check.definition, project.root)
        elif check.approved and not check.problem:  # its file is gone
            slips.refuse(check.approved, project.root)
    except Suspected as error:
        problem = f"{check.file}: {error}"
        return check._replace(definition=None, problem=problem, suspects=tuple(error.values))
    except Refused as error:
        return check._replace(definition=None, problem=f"{check.file}: {error}")
    return check
