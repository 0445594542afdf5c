"""What switching a check on would do, worked out before the user is asked."""

from pathlib import Path
from typing import NamedTuple

from reflectd.checks import catalog, compiled, drafts, file_format, standings, switch_steps
from reflectd.checks.approvals import Scope
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.hosts import Host, call_hook
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError


class Plan(NamedTuple):
    id: str
    definition: Definition
    scope: Scope
    file: Path
    text: str
    writes_file: bool
    rule_text: str
    hooks: list[tuple[Host, Path]]
    """Those that are not in place yet."""


def plan(context: Context, check: Check) -> Plan:
    project, definition, text = context.project, sound(check), check.text
    rule, flag, _ = standings.for_check(context, check)
    rule_text = standings.sentence(rule) if rule else ""
    if flag == "changed" and check.approval and check.approval.rule_text == definition.says:
        definition = definition._replace(says=rule_text)  # unless someone has reworded the copy
        text = text and file_format.revised(text, definition)
    text, name, scope = text or file_format.written(check.id, definition), check.id, check.scope
    if rule and flag == "moved":
        others = [other for other in catalog.listed(project) if other.id != check.id]
        scope, name = rule.scope, drafts.free_id(rule.scope, definition, others)
        text = text.replace(f"check on {check.id}\n", f"check on {name}\n")
    stays = scope == check.scope and not check.is_draft
    file, whose = catalog.own_file(project, scope, name), catalog.owner(project, scope)
    hooks = [
        (host, call_hook.file(host, whose, context.env))
        for host in switch_steps.served(context.env)
        if not call_hook.is_in_place(host, whose, context.env)
    ]
    file, writes = check.file if stays else file, not stays or text != check.text
    return Plan(name, definition, scope, file, text, writes, rule_text, hooks)


def sound(check: Check) -> Definition:
    """One whose file was deleted lives on in its approved copy."""
    catalog.refuse_secrets(check)
    definition = check.definition or (check.approved if check.change == "deleted" else None)
    if definition is None:
        raise ReflectdError(check.problem)
    compiled.compile_check(definition)
    return definition
