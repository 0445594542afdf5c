"""Checks in an export. They arrive as drafts: off, and outside the repository."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args

from reflectd.checks import catalog, compiled, definition, drafts, file_format, standings
from reflectd.checks.approvals import Scope
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.rules.rule import Rule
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
            name = str(item.get("id", ""))
            try:
                wanted, scope = _parse(item)
            except ReflectdError as error:
                raise ReflectdError(f"the check {name[:70]!r}: {error}") from None
            if any(_stands_for(check, name, wanted) for check in known):
                continue
            if not catalog.ID.fullmatch(name):
                name = ""
            name = drafts.write(project, scope, wanted, known, name)
            known.append(Check(name, scope, project.root, definition=wanted))
            new += 1
    return new


def _parse(item: Mapping[str, Any]) -> tuple[Definition, Scope]:
    wanted = definition.from_keys({key: item[key] for key in definition.EXAMPLES if item.get(key)})
    compiled.compile_check(wanted)
    scope = item.get("scope", "project")
    if scope not in get_args(Scope):
        raise ReflectdError("scope should be project, private or user")
    return wanted, scope


def _stands_for(check: Check, name: str, wanted: Definition) -> bool:
    """It is the same check, though it may have been revised, or one that stops the same calls."""
    if check.id == name and check.says == wanted.says:
        return True
    versions = [version for version in (check.definition, check.approved) if version]
    return any(each.bare == wanted.bare for each in versions)


def tie(project: Project, waited_for: Callable[[str], bool], rule: Rule) -> None:
    """Gives the drafts that came with a proposed rule to the rule that was made of it."""
    with drafts.lock():
        for check in catalog.listed(project):
            is_draft = not (check.is_in_repository or check.on)
            if check.definition and is_draft and waited_for(check.rule):
                tied = check.definition._replace(rule=rule.id, says=standings.sentence(rule))
                _rewrite(project, check, tied, rule.scope)


def _rewrite(project: Project, check: Check, tied: Definition, scope: Scope) -> None:
    if scope != check.scope:
        others = [other for other in catalog.listed(project) if other.id != check.id]
        drafts.write(project, scope, tied, others)
        files.delete(check.file)
    elif tied != check.definition:
        files.write(check.file, file_format.revised(check.text, tied))
