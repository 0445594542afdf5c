"""Writing a check down. A draft is off, and lies outside the repository."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple

from reflectd.checks import approvals, catalog, definition, file_format, slips, vetting
from reflectd.checks.approvals import Scope
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.checks.shell.command import fits
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files

OWN_PREFIX = "my-"
"""One's own checks open with it, so that a team's never takes their name."""


class Drafted(NamedTuple):
    check: Check
    was: Definition | None
    """The version that this one takes the place of."""
    siblings: list[str]
    """The rule's other checks."""


def add(project: Project, scope: Scope, wanted: Definition, orphans: set[str]) -> Drafted:
    """Revises the rule's check on the same commands or files. On others it is one more check.

    `orphans` have lost their rule, as when a hand-written line is reworded, and are revised too.
    """
    vetting.vet(wanted, project.root)
    with lock():
        known = catalog.listed(project)
        same_rule = [
            check for check in known if check.rule == wanted.rule and catalog.ID.fullmatch(check.id)
        ]
        same_rule.sort(key=lambda check: check.definition != wanted)
        adoptable = [check for check in known if check.id in orphans and check.scope == scope]
        old = _to_revise(project, [*same_rule, *adoptable], wanted)
        if old is None:
            check_id = write(project, scope, wanted, known)
        else:
            check_id = old.id
            _revise(project, old, wanted)
    was = old.latest if old else None
    siblings = [check.id for check in same_rule if check.id != check_id]
    return Drafted(catalog.get(project, check_id), was, siblings)


def _revise(project: Project, old: Check, wanted: Definition) -> None:
    if old.definition == wanted:
        return
    if old.text:
        text = file_format.revised(old.text, wanted)
    else:
        text = file_format.written(old.id, wanted)
    files.write(catalog.draft_file(project, old.scope, old.id), text)
    if old.is_draft and _is_in_repository(project, old.id, wanted):
        files.delete(old.file)


def write(
    project: Project, scope: Scope, wanted: Definition, known: list[Check], name: str = ""
) -> str:
    """Returns the new check's id: `name` if that is free."""
    vetting.refuse_secrets(wanted)
    check_id = free_id(scope, wanted, known, name)
    files.write(catalog.draft_file(project, scope, check_id), file_format.written(check_id, wanted))
    return check_id


def free_id(scope: Scope, wanted: Definition, known: list[Check], name: str = "") -> str:
    if not name:
        prefix = "" if scope == "project" else OWN_PREFIX
        name = prefix + definition.suggested_id(wanted)
    taken = {check.id for check in known}
    if scope == "user":
        taken |= names_in(projects.known())
    return first_free(name, taken)


def names_in(others: Iterable[Project]) -> set[str]:
    """A check of the user's holds in every project, so it may have none of these."""
    return {path.stem for other in others for path in approvals.home(other).glob("*/*")}


def first_free(name: str, taken: set[str]) -> str:
    """The name itself, or else with a number. An id has at most 64 characters."""
    free = name[:64]
    number = 1
    while free in taken:
        number += 1
        free = f"{name[:58]}-{number}"
    return free


def lock() -> AbstractContextManager[None]:
    """One for all projects, because they share the user's checks and a host's files."""
    return files.lock(approvals.home(None) / "checks.lock")


def _is_in_repository(project: Project, check_id: str, wanted: Definition) -> bool:
    path = catalog.own_file(project, "project", check_id)
    return catalog.read(Check(check_id, "project", path)).definition == wanted


def _to_revise(project: Project, checks: list[Check], wanted: Definition) -> Check | None:
    for check in checks:
        if _overlap(slips.as_meant(check.latest, project.root), wanted):
            return check
    return None


def _overlap(one: Definition, other: Definition) -> bool:
    if one.at or other.at:
        return one.at == other.at
    if one.tool or other.tool:
        return any(fits(a, b) or fits(b, a) for a in one.tool for b in other.tool)
    if one.run and other.run:
        pairs = ((a.split(), b.split()) for a in one.run for b in other.run)
        return any(a[: len(b)] == b[: len(a)] for a, b in pairs)
    if one.run or other.run:
        return False
    if one.text and other.text:
        return one.text == other.text or one.edit == other.edit
    return not set(one.edit).isdisjoint(other.edit)
