"""Checks in an export. They arrive as drafts: off, and outside the repository."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from reflectd.checks import catalog, compiled, definition, drafts, file_format
from reflectd.checks.approvals import Scope
from reflectd.checks.catalog import Check
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def fields(check: Check) -> dict[str, Any]:
    usual = {"id": check.id, "rule": check.rule, "on": check.on, "scope": check.scope}
    return usual | check.latest.given()


def exported(project: Project) -> list[dict[str, Any]]:
    return [fields(check) for check in catalog.listed(project, verify=True) if check.says]


def imported(project: Project, items: Iterable[Mapping[str, Any]]) -> int:
    """Returns how many are new. If one is bad, none is taken."""
    new = 0
    with drafts.lock(), files.all_or_nothing():
        known = catalog.listed(project)
        for item in items:
            name, scope = str(item.get("id", "")), item.get("scope", "project")
            try:
                wanted = definition.from_keys(
                    {k: v for k in definition.EXAMPLES if (v := item.get(k))}
                )
                compiled.compile_check(wanted)
                if scope not in get_args(Scope):
                    raise ReflectdError("scope should be project, private or user")
            except ReflectdError as error:
                raise ReflectdError(f"the check {name[:70]!r}: {error}") from None
            had = (each for check in known for each in (check.definition, check.approved) if each)
            is_revised = any((check.id, check.says) == (name, wanted.says) for check in known)
            if not is_revised and not any(each[2:] == wanted[2:] for each in had):
                name = name if catalog.ID.fullmatch(name) else ""
                name = drafts.write(project, scope, wanted, known, name)
                known.append(Check(name, scope, project.root, definition=wanted))
                new += 1
    return new


def tie(project: Project, waited_for: str, rule_id: str, says: str) -> None:
    """Gives the drafts that came with a proposed rule to the rule that was made of it."""
    with drafts.lock():
        for check in catalog.listed(project):
            is_draft = check.file == catalog.draft_file(project, check.scope, check.id)
            if check.definition and check.rule == waited_for and is_draft and not check.on:
                tied = check.definition._replace(rule=rule_id, says=says)
                files.write(check.file, file_format.revised(check.text, tied))
