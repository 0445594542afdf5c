"""Giving a check another scope. What is approved stays exactly as it was."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reflectd.checks import (
    announce,
    approvals,
    catalog,
    file_format,
    hooking,
    switch_steps,
    vetting,
)
from reflectd.checks.approvals import Scope
from reflectd.checks.catalog import Check
from reflectd.rules.moved_check import MovedCheck
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


class Move(NamedTuple):
    check: Check
    record: MovedCheck
    text: str
    """Its latest version."""
    team_text: str
    """What goes into the repository, if anything does."""


def plan(
    project: Project, check: Check, scope: Scope, name: str, earlier: MovedCheck | None
) -> Move:
    """`earlier` is the move that took it out of the repository, if one did."""
    if check.on and not check.approved:
        raise ReflectdError(f"its check {check.id} cannot move, because {check.problem}")
    record = MovedCheck(
        was_id=check.id,
        was_scope=check.scope,
        id=name,
        scope=scope,
        rule=check.rule,
        on=check.on,
        version=records.digest(ascii((check.latest, check.approved))),
    )
    if check.scope == "project":
        record.team_text = _read(project, check, _team_file(project, check))
    text = _read(project, check, check.file) or file_format.written(check.id, check.latest)
    text = _renamed(text, name)
    team_text = _for_the_team(check, text, record, earlier) if scope == "project" else ""
    if team_text:
        vetting.refuse_secrets(check.approved or check.latest)
    return Move(check, record, text, _renamed(team_text, name))


def carry_out(project: Project, move: Move, env: Mapping[str, str]) -> list[Path]:
    """The new place is whole before the old one goes. Returns folders that may be empty."""
    check = move.check
    scope = move.record.scope
    name = move.record.id
    whose = catalog.owner(project, scope)
    if move.team_text:
        file = catalog.own_file(project, scope, name)
        switch_steps.require_no_link(file)
        switch_steps.write_for_the_team(file, move.team_text)
    if move.text != move.team_text:
        files.write(catalog.draft_file(project, scope, name), move.text)
    if check.approval:
        worktree = str(project.root) if scope == "project" else ""
        approval = check.approval.model_copy(update={"scope": scope, "worktree": worktree})
        approval.save(approvals.path_of(whose, name))
        if whose != catalog.owner(project, check.scope):
            hooking.put_in(whose, env)
    elif move.team_text:
        announce.decided(project, check._replace(id=name, scope=scope))
    return _leave(project, move)


def _leave(project: Project, move: Move) -> list[Path]:
    check = move.check
    emptied = []
    approval = approvals.path_of(catalog.owner(project, check.scope), check.id)
    if approval != approvals.path_of(catalog.owner(project, move.record.scope), move.record.id):
        emptied += switch_steps.withdraw(project, check)
    if check.scope == "project":
        file = _team_file(project, check)
        files.delete(file)
        emptied += [file.parent, file.parents[1]]
    files.delete(catalog.draft_file(project, check.scope, check.id))
    return emptied


def _for_the_team(check: Check, text: str, move: MovedCheck, earlier: MovedCheck | None) -> str:
    """The team gets what it had before, or else what is approved. The rest stays a draft."""
    had = earlier.team_text if earlier else ""
    is_unchanged = earlier is not None and earlier.version == move.version
    if not check.approved or (had and is_unchanged):
        return had
    if check.definition == check.approved:
        return text
    if check.definition:
        return file_format.revised(text, check.approved)
    return file_format.written(check.id, check.approved)


def _team_file(project: Project, check: Check) -> Path:
    """Until it is committed, it may be in another worktree."""
    return catalog.own_file(project, "project", check.id) if check.is_draft else check.file


def _read(project: Project, check: Check, file: Path) -> str:
    if not os.path.lexists(file):
        return ""
    if file != catalog.draft_file(project, check.scope, check.id):
        switch_steps.require_no_link(file)
    return files.read_exact(file)


def _renamed(text: str, name: str) -> str:
    """The comment at its top has the command that switches it on."""
    return re.sub(r"(?m)^(#\s+reflectd check on )\S+", rf"\g<1>{name}", text)
