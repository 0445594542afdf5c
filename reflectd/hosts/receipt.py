"""What `install` remembers of each config folder that it changed."""

import os
from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import Host, editor
from reflectd.store.records import Record
from reflectd.system import paths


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


def installs() -> list[Install]:
    """In any config folder, whichever this process's environment names."""
    found = {Install(host, host.setup.folder(os.environ)) for host in hosts.ALL}
    for receipt in Receipt.load_all(paths.data() / "installs"):
        known = (host for host in hosts.ALL if host.name == receipt.host and receipt.folder)
        found.update(Install(host, Path(receipt.folder)) for host in known)
    return sorted(each for each in found if each.host.setup.is_installed(each.folder))
