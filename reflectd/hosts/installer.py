"""Previews, applies, checks and undoes the list of what a host installs in a config folder.

Every write goes through `files`, so a caller's `all_or_nothing` covers it.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd import hosts
from reflectd.hosts import Host, by_hand, portable, programs, user_files
from reflectd.hosts.items import Block, Edit, Entries, Hooks, Item, Own, own
from reflectd.hosts.items.undo import Undo
from reflectd.hosts.receipt import Receipt
from reflectd.hosts.verdicts import REINSTALL, Examination, Verdicts
from reflectd.store.projects import Project
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def preview(host: Host, folder: Path) -> list[str]:
    """What `install` would do, as lines for the user. It raises whatever `install` would."""
    items = host.setup.items(folder)
    _refuse_foreign(items)
    lines = [line for item in _own(items) for line in item.preview()]
    for path, edits in _edits(items).items():
        changes = _changes(path, edits)
        if changes and by_hand.is_read_only(path):
            lines.append(f"{paths.shown(path)} is read-only, so it prints what you have to add.")
        elif changes:
            lines.append(f"It changes {paths.shown(path)}:")
            lines += [f"  {line}" for line in changes]
    return lines


def left_to_add(host: Host, folder: Path) -> dict[Path, str]:
    """What each read-only file lacks."""
    edits = _edits(host.setup.items(folder))
    found = {
        path: by_hand.additions(path, edits[path]) for path in filter(by_hand.is_read_only, edits)
    }
    return {path: text for path, text in found.items() if text}


def _changes(path: Path, edits: list[Edit]) -> list[str]:
    text = files.read_exact(path)
    changing = [edit for edit in edits if edit.put_in(text, Undo()) != text]
    return [line for edit in changing for line in edit.preview(text)]


def install(host: Host, folder: Path) -> None:
    """It may be repeated."""
    items = host.setup.items(folder)
    _refuse_foreign(items)
    receipt = _receipt(host, folder, items)
    receipt.note(host, folder)
    receipt.folders = sorted({*receipt.folders, *_missing_folders(items)})
    texts = {
        path: user_files.put_in(path, edits, receipt.undo_for(folder, path))
        for path, edits in _edits(items).items()
        if not by_hand.is_read_only(path)
    }
    receipt.save(paths.receipt(folder))  # first, so that no change is without its record
    programs.write(host.name)
    for item in _own(items):
        item.write()
    for path, text in texts.items():
        user_files.write(path, text)


def _refuse_foreign(items: list[Item]) -> None:
    for item in _own(items):
        if item.is_foreign():
            raise ReflectdError(
                f"{item.path} was not written by reflectd; move it away and try again"
            )


def _missing_folders(items: list[Item]) -> set[str]:
    above = (parent for item in items for parent in item.path.parents)
    return {str(folder) for folder in above if not os.path.lexists(folder)}


def refresh(host: Host, folder: Path) -> None:
    """After an upgrade or a change to a prompt.

    It grants the agent nothing, and leaves alone what another copy of reflectd installed.
    """
    programs.refresh(host.name)
    if not own.is_of_this_copy(host.setup.location(folder)):
        return
    for item in host.setup.items(folder):
        if isinstance(item, Own):
            item.refresh()
        elif isinstance(item, Block) and not by_hand.is_read_only(item.path):
            # A failure here must not undo the rest, which withdraws old grants. `doctor` names it.
            with suppress(ReflectdError, OSError):
                user_files.write(item.path, item.upgraded(files.read_exact(item.path)))


def examinations(host: Host, folder: Path) -> dict[str, Examination]:
    """By the name that `doctor` shows. The host may add to an item's row, or have its own rows."""
    items = host.setup.items(folder)
    further = host.setup.examinations(folder)
    names = [*(item.check for item in items if item.check), *further]
    found: dict[str, Examination] = {}
    for name in names:
        checked = [item for item in items if item.check == name]
        found[name] = partial(_examine, host, checked, further.get(name))
    return found


def _examine(
    host: Host, items: list[Item], further: Examination | None, project: Project
) -> Verdicts:
    fault = _first_fault(host, items)
    verdicts = list(further(project)) if further else []
    if fault:
        yield "fail", fault
        yield from (verdict for verdict in verdicts if verdict[0] != "ok")
    elif verdicts:
        yield from verdicts
    elif items:
        yield "ok", str(items[0].path)


def _first_fault(host: Host, items: list[Item]) -> str:
    """With its remedy."""
    for item in items:
        if fault := _fault(item):
            return f"{fault}; {_remedy(host, item)}"
    return ""


def _fault(item: Item) -> str:
    if isinstance(item, Own):
        return item.fault()
    return item.fault(files.read_exact(item.path))


def _remedy(host: Host, item: Item) -> str:
    if isinstance(item, Own):
        return reinstall(host)
    return by_hand.remedy(item.path) or reinstall(host)


def reinstall(host: Host) -> str:
    return REINSTALL if host is hosts.DEFAULT else f"run `reflectd install --host {host.name}`"


def hook_command(host: Host, folder: Path) -> list[str]:
    """As the client would run it. Empty if no hook is registered."""
    if host.setup.hook_command:
        return host.setup.hook_command(folder)
    for item in host.setup.items(folder):
        with suppress(ReflectdError, OSError):  # the item's own row names a broken file
            if isinstance(item, Hooks) and not _fault(item):
                return [str(item.script)]
    return []


def preview_uninstall(host: Host, folder: Path) -> list[str]:
    """As `preview`, for `uninstall`."""
    items = host.setup.items(folder)
    lines = [f"This removes {paths.shown(item.path)}" for item in _own(items)]
    for path, edits in _edits(items).items():
        user_files.taken_out(path, edits, Undo())
        if by_hand.is_read_only(path):
            lines.append(
                f"{paths.shown(path)} is read-only, so take reflectd's entries out yourself."
            )
        else:
            lines.append(f"It takes reflectd's entries out of {paths.shown(path)}")
    return lines


def uninstall(host: Host, folder: Path) -> list[Path]:
    """It deletes only files, which can be put back, and returns the folders that may go."""
    items = host.setup.items(folder)
    receipt = _receipt(host, folder, items)
    for path, edits in _edits(items).items():
        user_files.restore(path, edits, receipt.undo_for(folder, path))
    files.delete(paths.receipt(folder))
    emptied = [Path(each) for each in receipt.folders]
    for item in _own(items):
        emptied += item.delete()
    return emptied


def _receipt(host: Host, folder: Path, items: list[Item]) -> Receipt:
    """If it is lost, or on another machine, every entry that `install` adds counts as ours."""
    if paths.receipt(folder).exists():
        return Receipt.load(paths.receipt(folder))
    receipt = Receipt()
    has_our_editor = host.editor and portable.is_menu(host.editor.visual(folder))
    if host.setup.is_installed(folder) or has_our_editor:
        for item in items:
            if isinstance(item, Entries):
                receipt.undo_for(folder, item.path).entries += item.all_as_added()
            elif isinstance(item, Hooks):
                receipt.undo_for(folder, item.path).containers += item.all_as_added().containers
    return receipt


def _own(items: list[Item]) -> list[Own]:
    return [item for item in items if isinstance(item, Own)]


def _edits(items: list[Item]) -> dict[Path, list[Edit]]:
    by_file: dict[Path, list[Edit]] = {}
    for item in items:
        if not isinstance(item, Own):
            by_file.setdefault(item.path, []).append(item)
    return by_file
