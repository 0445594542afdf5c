"""What the settings let the Bash sandbox write. Of reflectd's files, that is the spool alone."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.hosts import by_hand, spool
from reflectd.hosts.claude import home, settings
from reflectd.hosts.verdicts import REINSTALL, Verdicts
from reflectd.system import paths
from reflectd.text.jsonread import list_at, lookup

ALLOW_WRITE = ["sandbox", "filesystem", "allowWrite"]
_DENY_WRITE = ["sandbox", "filesystem", "denyWrite"]
_ADDED_FOLDERS = ["permissions", "additionalDirectories"]
_CANNOT_SAVE = "the Bash sandbox keeps the agent from saving"

Layers = list[tuple[Path, dict[str, Any]]]


class Entry(NamedTuple):
    written: str
    base: Path
    """The folder whose settings hold it."""

    @property
    def path(self) -> Path:
        named = os.path.expanduser(self.written.removesuffix("/**").replace("\0", ""))
        return _real(self.base / named)

    def covers(self, path: Path) -> bool:
        return _real(path).is_relative_to(self.path)


class Problem(NamedTuple):
    line: str
    install_mends_it: bool = False


def spool_entry() -> str:
    """With ~ where it can be, so that the settings suit another machine too."""
    return paths.shown(spool.folder())


def names_the_spool_otherwise(folder: Path, content: dict[str, Any]) -> bool:
    """Whether the user has an entry for it, in another spelling than ours."""
    entries = _entries([(folder, content)], ALLOW_WRITE)
    spellings = {entry.written for entry in entries if entry.path == _real(spool.folder())}
    return bool(spellings - {spool_entry()})


def whole_data_folder(folder: Path, content: dict[str, Any]) -> list[str]:
    """The entries for all of it, as they are written."""
    entries = _entries([(folder, content)], ALLOW_WRITE)
    return [entry.written for entry in entries if entry.path == _real(paths.data())]


def verdicts(cwd: Path) -> Verdicts:
    found = list(problems(cwd, os.environ))
    for problem in found:
        yield "fail", problem.line
    layers = settings.in_force(cwd)
    if found or not _is_on(layers):
        return
    if exposed := _exposed(Entry(".", cwd), list(_entries(layers, _DENY_WRITE))):
        yield "warn", f"the Bash sandbox of a session that starts here can change {exposed}"
    else:
        yield "ok", "the agent saves through the spool, and can change nothing else of reflectd's"


def problems(cwd: Path, env: Mapping[str, str]) -> Iterator[Problem]:
    layers = settings.in_force(cwd, env)
    folder = home.folder(env)
    if not _is_on(layers):
        return
    granted = list(_entries(layers, ALLOW_WRITE))
    allowed = [*granted, *_entries(layers, _ADDED_FOLDERS)]
    denied = list(_entries(layers, _DENY_WRITE))
    read_only = by_hand.remedy(settings.path(folder))
    for entry in allowed:
        if exposed := _exposed(entry, denied):
            cause = f'"{entry.written}" lets the Bash sandbox change {exposed}'
            is_ours = entry in granted and entry.base == folder and not read_only
            if is_ours and entry.path == _real(paths.data()):
                yield Problem(f"{cause}; {REINSTALL}", install_mends_it=True)
            else:
                yield Problem(f"{cause}; narrow it in the settings of {entry.base}")
    if denial := next((entry for entry in denied if entry.covers(spool.folder())), None):
        remedy = f'narrow "{denial.written}" under denyWrite in the settings of {denial.base}'
        yield Problem(f"{_CANNOT_SAVE}; {remedy}")
    elif not any(entry.covers(spool.folder()) for entry in allowed):
        yield Problem(f"{_CANNOT_SAVE}; {read_only or REINSTALL}", install_mends_it=True)


def _is_on(layers: Layers) -> bool:
    for _, layer in reversed(layers):
        if (switch := lookup(layer, ["sandbox", "enabled"])) is not None:
            return bool(switch)
    return False


def _entries(layers: Layers, key: list[str]) -> Iterator[Entry]:
    for base, layer in layers:
        yield from (Entry(item, base) for item in list_at(layer, key) if isinstance(item, str))


def _exposed(entry: Entry, denied: list[Entry]) -> str:
    """What the entry opens that runs outside the sandbox, or that only the user may approve.

    The client keeps the plugin read-only, whatever the settings allow.
    """
    if entry.path.is_relative_to(_real(spool.folder())):
        return ""
    guarded = {paths.data(): "reflectd's hook, rules and checks", paths.PACKAGE: "reflectd's code"}
    for path, name in guarded.items():
        overlaps = entry.covers(path) or entry.path.is_relative_to(_real(path))
        if overlaps and not any(denial.covers(path) for denial in denied):
            return name
    return ""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
