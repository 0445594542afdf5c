"""What `install` remembers of each config folder that it changed."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from reflectd import hosts
from reflectd.hosts import Host, portable
from reflectd.hosts.items.undo import Undo
from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.system.errors import ReflectdError


class Receipt(Record):
    """It lies at `paths.receipt(folder)`."""

    host: str = hosts.DEFAULT.name
    folder: str = ""
    """Empty where it is not known."""
    visual: str = ""
    """The user's own VISUAL, from the host's settings or their shell."""
    editor: str = ""
    replaced_visual: str = ""
    """The one from the host's settings, which wins over the shell's at a later install too."""
    folders: list[str] = Field(default_factory=list)
    """Those that were not there before."""
    files: dict[str, Undo] = Field(default_factory=dict)
    """The user's files, by their paths from the config folder."""

    def note(self, host: Host, folder: Path) -> None:
        """Before the host's files are changed."""
        self.host = host.name
        self.folder = str(folder)
        in_settings = host.editor.visual(folder) if host.editor else ""
        if portable.is_menu(in_settings):
            self.replaced_visual = portable.editor_in(in_settings) or self.replaced_visual
        else:
            self.replaced_visual = in_settings
        in_shell = os.environ.get("VISUAL", "")
        if portable.is_menu(in_shell):
            in_shell = ""
        self.visual = self.replaced_visual or in_shell or self.visual
        self.editor = os.environ.get("EDITOR") or self.editor

    def undo_for(self, folder: Path, file: Path) -> Undo:
        return self.files.setdefault(os.path.relpath(file, folder), Undo())


class Install(NamedTuple):
    """A user may keep several config folders for one host."""

    host: Host
    folder: Path

    @classmethod
    def here(cls, host: Host) -> "Install":
        return cls(host, host.setup.folder(os.environ))


def replaced_editors(host: Host, env: Mapping[str, str]) -> tuple[str, str]:
    """The user's own VISUAL and EDITOR, as `install` found them."""
    receipt = _read(paths.receipt(host.setup.folder(env)))
    return receipt.visual, receipt.editor


def installs() -> list[Install]:
    """In any config folder, whichever this process's environment names."""
    found = (each for each in _known() if each.host.setup.is_installed(each.folder))
    return sorted(found, key=lambda each: (each.host.name, each.folder))


def hosts_in_unknown_folders() -> set[str]:
    """Only its own environment reveals the folder of a receipt that names none."""
    known = {paths.receipt(folder) for _, folder in _known()}
    others = (path for path in (paths.data() / "installs").glob("*.json") if path not in known)
    return {_read(path).host for path in others}


def _read(path: Path) -> Receipt:
    """`status` names one that does not parse."""
    try:
        return Receipt.load_or_new(path)
    except (ReflectdError, OSError):
        return Receipt()


def _known() -> set[Install]:
    found = set()
    for host in hosts.ALL:
        found.add(Install.here(host))
        found.add(Install(host, host.setup.folder({"HOME": str(Path.home())})))
    for receipt in Receipt.load_all(paths.data() / "installs"):
        if receipt.folder and receipt.host in hosts.BY_NAME:
            found.add(Install(hosts.named(receipt.host), Path(receipt.folder)))
    return found
