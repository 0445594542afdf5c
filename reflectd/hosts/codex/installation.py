"""What `install` changes in Codex's config folder, and how `uninstall` takes exactly that back."""

import os
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from reflectd.hosts import receipt as receipts
from reflectd.hosts.codex import env_file, home, hooks_file, own_files, sandbox
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display, jsonread


class Receipt(receipts.Receipt):
    blank: str | None = None
    """What hooks.json held, if that was no JSON at all."""
    added_containers: list[list[str]] = Field(default_factory=list)
    ended_a_line: bool = False
    """The last line of .env had no line end."""
    created: list[str] = Field(default_factory=list)
    """The files and folders that were not there before."""


def changes(folder: Path) -> list[str]:
    _edited(folder, Receipt())
    missing = [each for each in ALLOWED_COMMANDS if each not in sandbox.allowed(folder)]
    granted = [
        f"  {sandbox.path(folder).relative_to(folder)} lets the agent keep notes without a dialog,",
        "  by running these reflectd commands outside the sandbox:",
        *(f"    {', '.join(missing[start : start + 5])}" for start in range(0, len(missing), 5)),
    ]
    return [
        f"This writes the skills to {paths.shown(home.ours(folder))}",
        f"and changes these files in {paths.shown(folder)}:",
        f"  hooks.json gets {display.count(len(hooks_file.HOOKED), 'hook')}.",
        "  .env sets VISUAL, so that Ctrl-G opens the menu with your own editor as its",
        "  first row.",
        *(granted if missing else ()),
    ]


def install(folder: Path) -> None:
    with Receipt.editing(paths.receipt(folder)) as receipt:
        edited = _edited(folder, receipt)
        may_be_new = (*edited, folder, home.ours(folder).parent, sandbox.path(folder).parent)
        receipt.created += [str(path) for path in may_be_new if not os.path.lexists(path)]
        receipt.save(paths.receipt(folder))  # first, so that no change is without its record
        sandbox.write(folder)
        own_files.write(folder)
        _write(edited)


def refresh(folder: Path) -> None:
    if not own_files.is_of_this_copy(folder):
        return
    sandbox.refresh(folder)
    own_files.write(folder)
    # A .env that cannot be read or written must not bring withdrawn rules back. `doctor` names it.
    with suppress(ReflectdError, OSError):
        env = env_file.path(folder)
        _write({env: env_file.refreshed(files.read_exact(env))})


def _edited(folder: Path, receipt: Receipt) -> dict[Path, str]:
    """The user's files as they are to be. It notes in `receipt` what that takes."""
    taken = {home.ours(folder): own_files.is_foreign, sandbox.path(folder): sandbox.is_foreign}
    for path, is_foreign in taken.items():
        if is_foreign(folder):
            raise ReflectdError(f"{path} was not written by reflectd; move it away and try again")
    hooks, env = hooks_file.path(folder), env_file.path(folder)
    listed, variables = files.read_exact(hooks), files.read_exact(env)
    if not files.plain(listed).strip():
        receipt.blank, listed = listed, "{}\n"
    receipt.ended_a_line |= env_file.lacks_line_end(env_file.without_ours(variables))
    receipt.note("codex", folder, env_file.their_visual(variables))
    return {
        hooks: hooks_file.with_ours(listed, hooks, receipt.added_containers),
        env: env_file.with_ours(variables, folder),
    }


def removals(folder: Path) -> list[str]:
    _restored(folder, Receipt())
    return [
        f"This removes reflectd's skills and allow rules from {paths.shown(folder)},",
        "and its entries in hooks.json and .env there.",
    ]


def uninstall(folder: Path) -> list[Path]:
    receipt = Receipt.load_or_new(paths.receipt(folder))
    restored = _restored(folder, receipt)
    _write(restored)
    for path, text in restored.items():
        if str(path) in receipt.created and not text:
            files.delete(path)
    if not sandbox.is_foreign(folder):
        files.delete(sandbox.path(folder))
    files.delete(paths.receipt(folder))
    return [*own_files.remove(folder), *(p for p in map(Path, receipt.created) if p.is_dir())]


def _restored(folder: Path, receipt: Receipt) -> dict[Path, str]:
    hooks, env = hooks_file.path(folder), env_file.path(folder)
    listed = hooks_file.without_ours(files.read_exact(hooks), hooks, receipt.added_containers)
    if receipt.blank is not None and not jsonread.parse(listed, hooks):
        listed = receipt.blank
    variables = env_file.without_ours(before := files.read_exact(env))
    if receipt.ended_a_line and before.startswith(variables):  # ours are still the last lines
        variables = variables.removesuffix("\n")
    return {hooks: listed, env: variables}


def _write(texts: dict[Path, str]) -> None:
    for path, text in texts.items():
        if text != files.read_exact(path):
            files.write(path, text)
