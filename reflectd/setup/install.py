"""What `install` changes in settings.json, and how `uninstall` takes exactly that back."""

import os
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field

from reflectd.config import raw
from reflectd.hosts.claude import draft, home
from reflectd.hosts.claude import settings as claude_settings
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.setup import plugin, service
from reflectd.store.records import Record
from reflectd.system import daemon_client, files, paths
from reflectd.text import jsonedit

_COMMANDS = ("seed add", "seed list", "seed show", "rule list")
_TASK_COMMANDS = ("start", "phase", "defect", "fix", "show")
ALLOWED = (
    "Skill(reflectd:reflect)",
    "Skill(reflectd:plan)",
    *(f"Bash(reflectd {command}:*)" for command in _COMMANDS),
    *(f"Bash(reflectd task {command}:*)" for command in _TASK_COMMANDS),
)
_ALLOW = ["permissions", "allow"]
_CONTAINERS: tuple[tuple[list[str], object], ...] = (
    (["env"], {}),
    (["permissions"], {}),
    (_ALLOW, []),
)


class Receipt(Record):
    visual: str = ""
    """The user's own VISUAL, from settings.json or their shell."""
    editor: str = ""
    replaced_visual: str | None = None
    blank: str | None = None
    """What the file held, if that was no JSON at all."""
    added_rules: list[str] = Field(default_factory=list)
    added_containers: list[list[str]] = Field(default_factory=list)
    created: list[str] = Field(default_factory=list)
    """The files and folders that were not there before."""


def visual() -> str:
    return f"{shlex.quote(str(plugin.launcher()))} menu"


def _receipt_path() -> Path:
    return paths.receipt(home.folder())


def lookup(content: dict[str, Any], path: list[str]) -> Any:
    value: Any = content
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def missing_rules(content: dict[str, Any]) -> list[str]:
    return [rule for rule in ALLOWED if rule not in (lookup(content, _ALLOW) or [])]


def install() -> None:
    plugin.refuse_if_foreign()
    with Receipt.editing(_receipt_path()) as receipt:
        before = claude_settings.read()
        if is_blank := not files.plain(before).strip():
            receipt.blank = before
        after = _with_ours("{}\n" if is_blank else before, receipt)
        may_be_new = (claude_settings.path(), plugin.folder().parent)
        receipt.created += [str(path) for path in may_be_new if not os.path.lexists(path)]
        receipt.save(_receipt_path())  # first, so that no change is ever without its record
        plugin.write()
        if after != before:
            files.write(claude_settings.path(), after)
    raw.write_defaults_if_missing()


def _with_ours(text: str, receipt: Receipt) -> str:
    content = claude_settings.parse(text)
    theirs = lookup(content, ["env", "VISUAL"])
    if not (isinstance(theirs, str) and draft.is_our_editor(theirs)):
        receipt.replaced_visual = theirs
    for candidate in (os.environ.get("VISUAL"), receipt.replaced_visual):
        if candidate and not draft.is_our_editor(candidate):
            receipt.visual = candidate
    receipt.editor = os.environ.get("EDITOR") or receipt.editor
    for path, empty in _CONTAINERS:
        if lookup(content, path) is None:
            text = jsonedit.put(text, path, empty)
            receipt.added_containers.append(path)
    for rule in missing_rules(content):
        text = jsonedit.push(text, _ALLOW, rule)
        receipt.added_rules.append(rule)
    return jsonedit.put(text, ["env", "VISUAL"], visual())


def unfinished_jobs() -> list[Job]:
    """Newest first, so that cancelling one starts none of those queued behind it."""
    return [job for job in jobs.listed() if not job.is_over]


def uninstall() -> None:
    before = claude_settings.read()
    has_receipt = _receipt_path().exists()
    receipt = Receipt.load(_receipt_path()) if has_receipt else Receipt()
    if not has_receipt and plugin.is_installed():
        receipt.added_rules = list(ALLOWED)
    after = _without_ours(before, receipt)
    if receipt.blank is not None and not claude_settings.parse(after):
        after = receipt.blank
    if str(claude_settings.path()) in receipt.created and not after:
        claude_settings.path().unlink(missing_ok=True)
    elif after != before:
        files.write(claude_settings.path(), after)
    plugin.remove()
    if str(plugin.folder().parent) in receipt.created:
        with suppress(OSError):  # the user has put skills of their own there since
            plugin.folder().parent.rmdir()
    _cancel_jobs()
    service.remove()
    daemon_client.stop()
    _receipt_path().unlink(missing_ok=True)


def _cancel_jobs() -> None:
    """A job would go on spending, and it or its watcher would start the daemon again."""
    if unfinished := unfinished_jobs():
        for job in unfinished:
            daemon_client.call("cancel", id=job.id)
        time.sleep(1)  # for the watchers to hear of it


def _without_ours(text: str, receipt: Receipt) -> str:
    content = claude_settings.parse(text)
    if draft.is_our_editor(str(lookup(content, ["env", "VISUAL"]))):
        if receipt.replaced_visual is None:
            text = jsonedit.drop(text, ["env", "VISUAL"])
        else:
            text = jsonedit.put(text, ["env", "VISUAL"], receipt.replaced_visual)
    for rule in receipt.added_rules if lookup(content, _ALLOW) else ():
        text = jsonedit.drop(text, [*_ALLOW, rule])
    for path, empty in reversed(_CONTAINERS):
        if path in receipt.added_containers and lookup(claude_settings.parse(text), path) == empty:
            text = jsonedit.drop(text, path)
    return text
