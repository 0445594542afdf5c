"""What `install` changes in settings.json, and how `uninstall` takes exactly that back."""

import os
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from reflectd.hosts import editor
from reflectd.hosts import receipt as receipts
from reflectd.hosts.claude import plugin, settings
from reflectd.system import files, paths
from reflectd.text import jsonedit
from reflectd.text.jsonedit import lookup

_VISUAL = ["env", "VISUAL"]
_CONTAINERS: tuple[tuple[list[str], object], ...] = (
    (["env"], {}),
    (["permissions"], {}),
    (settings.ALLOW, []),
)


class Receipt(receipts.Receipt):
    replaced_visual: str | None = None
    blank: str | None = None
    """What the file held, if that was no JSON at all."""
    added_rules: list[str] = Field(default_factory=list)
    added_containers: list[list[str]] = Field(default_factory=list)
    created: list[str] = Field(default_factory=list)
    """The files and folders that were not there before."""


def install(folder: Path) -> None:
    plugin.refuse_if_foreign(folder)
    with Receipt.editing(paths.receipt(folder)) as receipt:
        before = settings.read(folder)
        if is_blank := not files.plain(before).strip():
            receipt.blank = before
        after = _with_ours("{}\n" if is_blank else before, folder, receipt)
        may_be_new = (settings.path(folder), plugin.path(folder).parent)
        receipt.created += [str(path) for path in may_be_new if not os.path.lexists(path)]
        receipt.save(paths.receipt(folder))  # first, so that no change is without its record
        plugin.write(folder)
        if after != before:
            files.write(settings.path(folder), after)


def _with_ours(text: str, folder: Path, receipt: Receipt) -> str:
    content = jsonedit.parse(text, settings.path(folder))
    theirs = lookup(content, _VISUAL)
    if not (isinstance(theirs, str) and editor.is_ours(theirs)):
        receipt.replaced_visual = theirs
    receipt.note("claude", folder, receipt.replaced_visual)
    for path, empty in _CONTAINERS:
        if lookup(content, path) is None:
            text = jsonedit.put(text, path, empty)
            receipt.added_containers.append(path)
    for rule in settings.missing_rules(content):
        text = jsonedit.push(text, settings.ALLOW, rule)
        receipt.added_rules.append(rule)
    return jsonedit.put(text, _VISUAL, plugin.menu_command(folder))


def uninstall(folder: Path) -> None:
    path, before = settings.path(folder), settings.read(folder)
    receipt = Receipt.load_or_new(paths.receipt(folder))
    if plugin.is_installed(folder) and not paths.receipt(folder).exists():
        receipt.added_rules = list(settings.OUR_RULES)
    after = _without_ours(before, path, receipt)
    if receipt.blank is not None and not jsonedit.parse(after, path):
        after = receipt.blank
    if str(path) in receipt.created and not after:
        path.unlink(missing_ok=True)
    elif after != before:
        files.write(path, after)
    plugin.remove(folder)
    if str(plugin.path(folder).parent) in receipt.created:
        with suppress(OSError):  # the user has put skills of their own there since
            plugin.path(folder).parent.rmdir()
    paths.receipt(folder).unlink(missing_ok=True)


def _without_ours(text: str, file: Path, receipt: Receipt) -> str:
    content = jsonedit.parse(text, file)
    if editor.is_ours(str(lookup(content, _VISUAL))):
        if receipt.replaced_visual is None:
            text = jsonedit.drop(text, _VISUAL)
        else:
            text = jsonedit.put(text, _VISUAL, receipt.replaced_visual)
    for rule in receipt.added_rules if settings.allow_rules(content) else ():
        text = jsonedit.pull(text, settings.ALLOW, rule)
    for path, empty in reversed(_CONTAINERS):
        if path in receipt.added_containers and lookup(jsonedit.parse(text, file), path) == empty:
            text = jsonedit.drop(text, path)
    return text
