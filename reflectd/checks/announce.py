"""Telling the user, once, of checks that a pull or an edit has added, changed or deleted."""

from collections.abc import Mapping

from reflectd.checks import approvals, catalog, shown
from reflectd.checks.catalog import Check
from reflectd.checks.shown import ToldChecks
from reflectd.hosts import Host, call_hook
from reflectd.store import notices, records
from reflectd.store.projects import Project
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
    with ToldChecks.editing(shown.path_of(project)) as told:
        if new := [check for check in waiting if _version(check) not in told.versions]:
            told.versions = [*told.versions, *map(_version, new)][-_REMEMBERED:]
            notices.post(project, _line(new))


def missing_hook(
    project: Project, checks: list[Check], host: Host, env: Mapping[str, str]
) -> list[str]:
    on = [check for check in checks if check.on]
    if not on or any(call_hook.is_in_place(host, whose, env) for whose in (project, None)):
        return []
    return [f"the checks' hook is missing here; `reflectd check on {on[0].id}` puts it back"]


def decided(project: Project, check: Check) -> None:
    """The user has seen this version, and any other is news again."""
    with ToldChecks.editing(shown.path_of(project)) as told:
        told.versions = [(name, digest) for name, digest in told.versions if name != check.id]
        if not check.on:
            told.versions.append(_version(check))


def _what(check: Check) -> str:
    if check.problem and (check.on or check.is_in_repository):
        return "broken"
    if check.change:
        return check.change
    if check.is_in_repository and not check.on:
        return "new"
    return ""


def _version(check: Check) -> tuple[str, str]:
    digest = records.digest(ascii((check.definition, check.problem)))
    return display.line(check.id), digest[:16]


def _line(checks: list[Check]) -> str:
    if len(checks) > 1:
        named = ", ".join(f"{check.id} ({_what(check)})" for check in checks[:_NAMED])
        more = f" and {len(checks) - _NAMED} more" if len(checks) > _NAMED else ""
        return display.line(f"checks await your approval: {named}{more}; `reflectd check list`")
    name = display.line(checks[0].id, 80)
    return {
        "new": f"the project has a new check, off until you run `reflectd check on {name}`",
        "changed": f"a check has changed; the old one holds until `reflectd check on {name}`",
        "deleted": f"a check's file was deleted; it holds until `reflectd check remove {name}`",
        "broken": f"a check's file is broken; see `reflectd check show {name}`",
    }[_what(checks[0])]
