"""What `install` remembers of each config folder that it changed."""

import os
from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import Host, editor
from reflectd.store.records import Record
from reflectd.system import paths
from reflectd.text.jsonread import read_json


class Receipt(Record):
    """It lies at `paths.receipt(folder)`. Each host adds what it needs to undo its changes."""

    host: str = hosts.DEFAULT.name
    folder: str = ""
    visual: str = ""
    """The user's own VISUAL, from the host's settings or their shell."""
    editor: str = ""

    def note(self, host: str, folder: Path, replaced_visual: str | None) -> None:
        self.host, self.folder = host, str(folder)
        for candidate in (os.environ.get("VISUAL"), replaced_visual):
            if candidate and not editor.is_ours(candidate):
                self.visual = candidate
        self.editor = os.environ.get("EDITOR") or self.editor


class Install(NamedTuple):
    host: Host
    folder: Path

    @classmethod
    def here(cls, host: Host) -> "Install":
        return cls(host, host.setup.folder(os.environ))


def installs() -> list[Install]:
    """In any config folder, whichever this process's environment names."""
    return sorted(each for each in _known() if each.host.setup.is_installed(each.folder))


def hosts_in_unknown_folders() -> set[str]:
    """A receipt of format 1 does not name its folder, which only its own environment reveals."""
    known = {paths.receipt(folder) for _, folder in _known()}
    others = (path for path in (paths.data() / "installs").glob("*.json") if path not in known)
    return {read_json(path).get("host", hosts.DEFAULT.name) for path in others}


def _known() -> set[Install]:
    plain = {"HOME": str(Path.home())}
    found = {Install(h, h.setup.folder(env)) for h in hosts.ALL for env in (os.environ, plain)}
    for receipt in Receipt.load_all(paths.data() / "installs"):
        known = (host for host in hosts.ALL if host.name == receipt.host and receipt.folder)
        found.update(Install(host, Path(receipt.folder)) for host in known)
    return found
