"""What `install` changes in settings.json, and how `uninstall` takes exactly that back."""

import os
from pathlib import Path
from typing import Any

from pydantic import Field

from reflectd.hosts import editor, spool
from reflectd.hosts import receipt as receipts
from reflectd.hosts.claude import plugin, sandbox, settings
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit, jsonread
from reflectd.text.jsonread import list_at, lookup, object_at

_VISUAL = ["env", "VISUAL"]
_CONTAINERS: tuple[tuple[list[str], object], ...] = (
    (["env"], {}),
    (["permissions"], {}),
    (settings.ALLOW, []),
    (["sandbox"], {}),
    (["sandbox", "filesystem"], {}),
    (sandbox.ALLOW_WRITE, []),
)


class Receipt(receipts.Receipt):
    replaced_visual: str | None = None
    blank: str | None = None
    """What the file held, if that was no setting at all."""
    as_written: dict[str, str] = Field(default_factory=dict)
    """By dotted path, the source of their VISUAL and of the empty containers that were filled."""
    added_rules: list[str] = Field(default_factory=list)
    added_writable: list[str] = Field(default_factory=list)
    narrowed: list[tuple[str, str]] = Field(default_factory=list)
    """Each entry for the spool that stands where one for the data folder did, with its source."""
    added_containers: list[list[str]] = Field(default_factory=list)
    created: list[str] = Field(default_factory=list)
    """The files and folders that were not there before."""


def refuse_if_misshapen(folder: Path, content: dict[str, Any]) -> None:
    for path, empty in _CONTAINERS:
        if not isinstance(object_at(content, path[:-1]).get(path[-1], empty), type(empty)):
            file, name = settings.path(folder), ".".join(path)
            raise ReflectdError(f"{file}: {name} has the wrong type; mend it and try again")


def install(folder: Path) -> None:
    plugin.refuse_if_foreign(folder)
    receipt = Receipt.load_or_new(paths.receipt(folder))
    before = settings.read(folder)
    if not jsonread.parse(before, settings.path(folder)):
        receipt.blank = before
    after = _with_ours(before if "{" in before else "{}\n", folder, receipt)
    may_be_new = (folder, settings.path(folder), plugin.path(folder).parent)
    receipt.created += [str(path) for path in may_be_new if not os.path.lexists(path)]
    receipt.save(paths.receipt(folder))  # first, so that no change is without its record
    plugin.write(folder)
    files.make_folder(spool.folder())  # the sandbox opens only a folder that is there
    if after != before:
        files.write(settings.path(folder), after)


def _with_ours(text: str, folder: Path, receipt: Receipt) -> str:
    content = jsonread.parse(text, settings.path(folder))
    refuse_if_misshapen(folder, content)
    for path, empty in _CONTAINERS:
        if lookup(content, path) is None:
            text = jsonedit.put(text, path, empty)
            receipt.added_containers.append(path)
        elif lookup(content, path) == empty:
            receipt.as_written[".".join(path)] = jsonedit.source(text, path) or ""
    if not editor.is_ours(str(theirs := lookup(content, _VISUAL))):
        receipt.replaced_visual = theirs if isinstance(theirs, str) else None
        receipt.as_written["env.VISUAL"] = jsonedit.source(text, _VISUAL) or ""
    receipt.note("claude", folder, receipt.replaced_visual)
    for rule in settings.missing_rules(content):
        text = jsonedit.push(text, settings.ALLOW, rule)
        receipt.added_rules.append(rule)
    text = _with_the_spool(text, folder, receipt)
    return jsonedit.put(text, _VISUAL, plugin.menu_command(folder))


def _with_the_spool(text: str, folder: Path, receipt: Receipt) -> str:
    content, entry = jsonread.parse(text, settings.path(folder)), sandbox.spool_entry()
    too_wide = sandbox.whole_data_folder(folder, content)
    for written in too_wide:
        place = [*sandbox.ALLOW_WRITE, written]
        receipt.narrowed.append((entry, jsonedit.source(text, place) or ""))
        text = jsonedit.put(text, place, entry)
    if not too_wide and not sandbox.names_the_spool(folder, content):
        text = jsonedit.push(text, sandbox.ALLOW_WRITE, entry)
        receipt.added_writable.append(entry)
    return text


def uninstall(folder: Path) -> list[Path]:
    path, before = settings.path(folder), settings.read(folder)
    receipt = Receipt.load_or_new(paths.receipt(folder))
    if plugin.is_installed(folder) and not paths.receipt(folder).exists():
        receipt.added_rules = list(settings.OUR_RULES)
        receipt.added_writable = [sandbox.spool_entry()]
    after = _without_ours(before, path, receipt)
    if receipt.blank is not None and not jsonread.parse(after, path):
        after = receipt.blank
    if str(path) in receipt.created and not after:
        files.delete(path)
    elif after != before:
        files.write(path, after)
    files.delete(paths.receipt(folder))
    skills = plugin.path(folder).parent
    return plugin.delete(folder) + [new for new in (skills, folder) if str(new) in receipt.created]


def _without_ours(text: str, file: Path, receipt: Receipt) -> str:
    content = jsonread.parse(text, file)
    if editor.is_ours(str(lookup(content, _VISUAL))):
        if written := receipt.as_written.get("env.VISUAL"):
            text = jsonedit.put_source(text, _VISUAL, written)
        elif receipt.replaced_visual is not None:
            text = jsonedit.put(text, _VISUAL, receipt.replaced_visual)
        else:
            text = jsonedit.drop(text, _VISUAL)
    for rule in receipt.added_rules if lookup(content, settings.ALLOW) else ():
        text = jsonedit.pull(text, settings.ALLOW, rule)
    text = _without_the_spool(text, file, receipt)
    for path, empty in reversed(_CONTAINERS):
        if lookup(jsonread.parse(text, file), path) != empty:
            continue
        if path in receipt.added_containers:
            text = jsonedit.drop(text, path)
        elif written := receipt.as_written.get(".".join(path)):
            text = jsonedit.put_source(text, path, written)
    return text


def _without_the_spool(text: str, file: Path, receipt: Receipt) -> str:
    def holds(entry: str) -> bool:
        return entry in list_at(jsonread.parse(text, file), sandbox.ALLOW_WRITE)

    for entry, source in reversed(receipt.narrowed):
        if holds(entry):
            text = jsonedit.put_source(text, [*sandbox.ALLOW_WRITE, entry], source)
    for entry in receipt.added_writable:
        if holds(entry):
            text = jsonedit.pull(text, sandbox.ALLOW_WRITE, entry)
    return text
