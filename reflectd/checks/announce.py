"""Telling the user, once, of checks that a pull or an edit has added, changed or deleted."""

import os
from contextlib import suppress
from pathlib import Path

from reflectd import hosts
from reflectd.checks import approvals, catalog, told
from reflectd.checks.catalog import Check
from reflectd.checks.told import ToldChecks
from reflectd.sessions.context import Context
from reflectd.store import notices, records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.text import display

_REMEMBERED = 1000
_NAMED = 3


def post_news(project: Project) -> None:
    """Posts a notice of what is new."""
    # Verifying loads the libraries of patterns, which only those who use a check should pay for.
    is_any_on = bool(approvals.ids(project) or approvals.ids(None))
    waiting = [check for check in catalog.listed(project, verify=is_any_on) if _what(check)]
    if not waiting:
        return
    with ToldChecks.editing(told.path_of(project)) as known:
        if new := [check for check in waiting if _version(check) not in known.versions]:
            known.versions = [*known.versions, *map(_version, new)][-_REMEMBERED:]
            notices.post(project, _line(new))


def decided(project: Project, check: Check, *, by_the_user: bool = True) -> None:
    """The user has seen this version, and any other is news again."""
    with ToldChecks.editing(told.path_of(catalog.owner(project, check.scope))) as known:
        known.versions = [(name, digest) for name, digest in known.versions if name != check.id]
        known.turned_down.pop(check.id, None)
        if not check.on:
            known.versions.append(_version(check))
        if by_the_user and not check.on:
            known.turned_down[check.id] = told.version_of(check.definition or check.approved)


def switching_off(context: Context, check: Check) -> bool:
    """Returns whether the agent's shell does that. If so, the user hears of it at a turn's end."""
    _, session, _ = hosts.caller(context.env)
    if session and (check.on or check.is_undecided) and catalog.ID.fullmatch(check.id):
        files.write(_switched_off(catalog.owner(context.project, check.scope)) / check.id, "")
    return bool(session)


def switched_off_by_agents(project: Project) -> dict[Path, str]:
    """A line for each, by the mark that is to go once it was heard."""
    found = {}
    for whose in (project, None):
        with suppress(FileNotFoundError):
            for name in filter(catalog.ID.fullmatch, sorted(os.listdir(_switched_off(whose)))):
                found[_switched_off(whose) / name] = _switched_off_line(project, whose, name)
    return found


def _switched_off_line(project: Project, whose: Project | None, name: str) -> str:
    if name in approvals.ids(whose):
        return f"the agent's shell switched {name} off, and it is on again"
    if name not in (check.id for check in catalog.listed(project)):
        return f"the agent's shell removed the check {name}"
    return f"the agent's shell switched {name} off; `reflectd check on {name}` undoes that"


def _switched_off(whose: Project | None) -> Path:
    return approvals.home(whose) / "switched-off"


def _what(check: Check) -> str:
    if check.problem and (check.on or check.is_in_repository):
        return "broken"
    if check.change:
        return check.change
    if check.is_in_repository and not check.on:
        return "new"
    return ""


def _version(check: Check) -> tuple[str, str]:
    digest = records.digest(f"({told.spelled(check.definition)}, {check.problem!a})")
    return display.line(check.id), digest[:16]


def _line(checks: list[Check]) -> str:
    if len(checks) > 1:
        named = ", ".join(f"{check.id} ({_what(check)})" for check in checks[:_NAMED])
        more = f" and {len(checks) - _NAMED} more" if len(checks) > _NAMED else ""
        return display.line(f"checks wait for your yes: {named}{more}; `reflectd check list`")
    name = display.line(checks[0].id, 80)
    return {
        "new": f"the project has a new check, off until you run `reflectd check on {name}`",
        "changed": f"a check has changed; the old one holds until `reflectd check on {name}`",
        "deleted": f"a check's file was deleted; it holds until `reflectd check remove {name}`",
        "broken": f"a check's file is broken; see `reflectd check show {name}`",
    }[_what(checks[0])]
