"""What switching a check on would do, worked out before the user is asked."""

from pathlib import Path
from typing import NamedTuple

from reflectd.checks import catalog, compiled, drafts, file_format, hooking, standings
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
    project = context.project
    definition = sound(check)
    text = check.text
    rule, flag, _ = standings.for_check(context, check)
    rule_text = standings.sentence(rule) if rule else ""
    # It takes over its rule's new sentence, unless someone has reworded its own copy.
    if flag == "changed" and check.approval and check.approval.rule_text == definition.says:
        definition = definition._replace(says=rule_text)
        if text:
            text = file_format.revised(text, definition)
    if not text:
        text = file_format.written(check.id, definition)
    name = check.id
    scope = check.scope
    if rule and flag == "moved":
        others = [other for other in catalog.listed(project) if other.id != check.id]
        scope = rule.scope
        name = drafts.free_id(scope, definition, others)
        text = text.replace(f"check on {check.id}\n", f"check on {name}\n")
    stays = scope == check.scope and not check.is_draft
    return Plan(
        id=name,
        definition=definition,
        scope=scope,
        file=check.file if stays else catalog.own_file(project, scope, name),
        text=text,
        writes_file=not stays or text != check.text,
        rule_text=rule_text,
        hooks=_missing_hooks(context, scope, definition),
    )


def _missing_hooks(
    context: Context, scope: Scope, definition: Definition
) -> list[tuple[Host, Path]]:
    whose = catalog.owner(context.project, scope)
    return [
        (host, call_hook.file(host, whose, context.env))
        for host in hooking.served(context.env)
        if not hooking.runs_for(host, definition, [whose], context.env)
    ]


def sound(check: Check) -> Definition:
    """One whose file was deleted lives on in its approved copy."""
    catalog.refuse_secrets(check)
    definition = check.definition
    if definition is None and check.change == "deleted":
        definition = check.approved
    if definition is None:
        raise ReflectdError(check.problem)
    compiled.compile_check(definition)
    return definition
