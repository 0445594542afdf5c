"""Checks that are on and not enforced as the user thinks, for `status` and `doctor`."""

import os
import time
from contextlib import suppress

from reflectd.checks import catalog, compiled, describe, enforced, hooking, standings
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Refused
from reflectd.config import opting_out
from reflectd.hosts import call_hook, setup
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import paths
from reflectd.text import display


def problems(project: Project) -> list[str]:
    checks = catalog.listed(project, verify=True)
    found = [line for check in checks for line in describe.warnings(check)]
    on = [check for check in checks if check.on]
    if not on:
        return found
    context = Context(project, str(project.root), Caller("", None))
    by_id = standings.for_checks(context, on)
    for check in on:
        if not by_id[check.id].is_accepted:
            found += describe.flags(check, by_id[check.id])
        try:
            if check.approved:
                compiled.compile_check(check.approved)
        except Refused as error:
            found.append(f"the check {check.id} is on, but not enforced: {error}")
    return [*found, *unhooked(project, on), *_unjudged(project)]


def unhooked(project: Project, on: list[Check]) -> list[str]:
    if opting_out.is_off_everywhere():
        return ["no check is enforced, because `enabled` switches reflectd off"]
    found = []
    if any(check.approved and check.approved.at for check in on) and not setup.installed():
        found.append(describe.NOT_INSTALLED)
    for host in hooking.served():
        lacking = {}
        for check in on:
            whose = catalog.owner(project, check.scope)
            if check.approved and not hooking.runs_for(
                host, check.approved, (whose, None), os.environ
            ):
                lacking[whose] = check.id
        for whose, check_id in lacking.items():
            found.append(
                f"checks are not enforced in {host.title}: their hook is gone from "
                f"{describe.shown(project, call_hook.file(host, whose))}; "
                f"run `reflectd check on {check_id}`"
            )
        if why := host.call_hook.hindrance(host.setup.folder(os.environ), project):
            found.append(f"checks are not enforced in {host.title}: {why}")
    return found


def _unjudged(project: Project) -> list[str]:
    found = []
    if failure := enforced.last_failure(project):
        age, cause = failure
        found.append(f"a call went through unchecked {display.age(age)}: {cause}")
    with suppress(FileNotFoundError):
        age = time.time() - paths.hook_failure().stat().st_mtime
        if age < enforced.RECENT_SECONDS:
            ago = display.age(age)
            found.append(f"calls may have gone through unchecked {ago}: the daemon did not answer")
    return found
