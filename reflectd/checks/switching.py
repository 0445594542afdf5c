"""Switching a check on and off, and removing it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.checks import (
    announce,
    approvals,
    catalog,
    drafts,
    file_format,
    hooking,
    switch_plan,
    switch_steps,
)
from reflectd.checks.approvals import Approval
from reflectd.checks.catalog import Check
from reflectd.hosts import Host, call_hook
from reflectd.seeds import storage
from reflectd.seeds.record import identity
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import display, failures


class Switched(NamedTuple):
    check: Check
    to: Literal["on", "off", "removed", "discarded"]
    hooked: tuple[Host, ...] = ()
    wrote: Path | None = None


def switch_on(context: Context, check: Check) -> Switched:
    """Approves what `check` holds, which is what the user was shown, whatever its file says now."""
    return switch_all_on(context, [check])[0]


def switch_all_on(context: Context, checks: list[Check]) -> list[Switched]:
    """If one fails, none is switched on."""
    plans = [switch_plan.plan(context, check) for check in checks]
    switched = []
    with switch_steps.changing() as emptied:
        for check, planned in zip(checks, plans, strict=True):
            switched.append(_approve(context, check, planned, emptied))
    for check, planned in zip(checks, plans, strict=True):
        _archive_its_seed(context, check.rule, planned.id)
    return switched


def _approve(
    context: Context, check: Check, planned: switch_plan.Plan, emptied: list[Path]
) -> Switched:
    project = context.project
    whose = catalog.owner(project, planned.scope)
    is_shared = planned.scope == "project"
    if is_shared:
        switch_steps.require_no_link(planned.file)
    _put_file_in_place(check, planned)
    Approval(
        scope=planned.scope,
        keys=planned.definition.given(),
        rule_text=planned.rule_text,
        worktree=str(planned.file.parents[2]) if is_shared else "",
    ).save(approvals.path_of(whose, planned.id))
    hooked = hooking.put_in(whose, context.env)
    if not hooking.needed(whose):  # a check that was revised may have been the last to need it
        emptied += hooking.cut_back(whose)
    if whose != catalog.owner(project, check.scope) or planned.id != check.id:
        emptied += switch_steps.withdraw(project, check)
    now = catalog.get(project, planned.id)
    announce.decided(project, now)
    wrote = planned.file if planned.writes_file and is_shared else None
    return Switched(now, "on", hooked, wrote)


def _put_file_in_place(check: Check, planned: switch_plan.Plan) -> None:
    if planned.writes_file and planned.scope == "project":
        switch_steps.write_for_the_team(planned.file, planned.text)
    elif planned.writes_file:
        files.write(planned.file, planned.text)
    if planned.file != check.file:
        files.delete(check.file)


def _archive_its_seed(context: Context, rule_id: str, check_id: str) -> None:
    asking = identity("check", rule_id)  # most often no seed has asked for this check
    with suppress(ReflectdError), storage.seeds_of(context.project).editing(asking) as seed:
        if not seed.archived:
            seed.archive(f"Became the check {check_id}")


def switch_off(context: Context, check: Check, *, was_asked_for: bool = False) -> Switched:
    """With `was_asked_for` it is the user's decision, in whichever shell it is carried out."""
    project = context.project
    with switch_steps.changing() as emptied:
        # A check that an agent switches off is the user's to decide on again.
        by_the_user = was_asked_for or not (announce.switching_off(context, check) and check.on)
        if check.approved and not (check.is_draft or check.definition):
            draft = catalog.draft_file(project, check.scope, check.id)
            if not os.path.lexists(draft) and not os.path.lexists(check.file):
                files.write(draft, file_format.written(check.id, check.approved))  # its last copy
        emptied += switch_steps.withdraw(project, check)
        check = check._replace(on=False, is_turned_down=by_the_user)
        announce.decided(project, check, by_the_user=by_the_user)
    return Switched(check, "off")


def remove(context: Context, check: Check) -> Switched:
    project = context.project
    with switch_steps.changing() as emptied:
        announce.switching_off(context, check)
        emptied += switch_steps.withdraw(project, check)
        for path in files_of(project, check):
            files.delete(path)
        if check.scope == "project":
            folder = project.root / catalog.FOLDER
            emptied += [folder, folder.parent]
    return Switched(check, "removed")


def discard_draft(check: Check) -> Switched:
    """It touches neither the repository nor what is enforced."""
    is_as_enforced = check.on and not check.is_draft and not check.change
    if check.is_in_repository or is_as_enforced:
        raise ReflectdError(f"{check.id} has no draft; see `reflectd check show {check.id}`")
    if check.approved and not check.is_draft:
        files.write(check.file, file_format.written(check.id, check.approved))
    else:
        files.delete(check.file)
    return Switched(check, "discarded")


def files_of(project: Project, check: Check) -> list[Path]:
    both = dict.fromkeys((check.file, catalog.own_file(project, check.scope, check.id)))
    return list(filter(os.path.lexists, both))


def restore_hooks(host: Host) -> list[str]:
    """After an install: the hook goes wherever a check needs it. Returns lines for the user."""
    lines = []
    for whose in (None, *filter(projects.is_in_place, projects.known())):
        try:
            with drafts.lock():
                tools = hooking.needed(whose)
                if tools and call_hook.put_in(host, whose, tools):
                    lines.append(f"Put the checks' hook into {call_hook.file(host, whose)}.")
        except (ReflectdError, OSError) as error:
            lines.append(f"Some checks are on but not enforced: {failures.explain(error)}")
    return list(map(display.line, lines))
