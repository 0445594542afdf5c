"""The input box, as a host lends it to the editor that Ctrl-G starts."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from reflectd import hosts
from reflectd.hosts import Host
from reflectd.system import files


class Asker(NamedTuple):
    """The session in which Ctrl-G was pressed. What cannot be told is empty, never a guess."""

    session: str = ""
    folder: str = ""
    """Where the session works, which need not be where its editor is started."""


class Editor(Protocol):
    def is_prompt(self, path: Path) -> bool:
        """The same editor is started for instruction files, plans and commit messages."""

    def preamble(self, content: str) -> str:
        """What the host has put above the draft in a prompt's file. It is kept as it is."""

    def attachments(self, text: str) -> list[str]:
        """The tokens that stand for images and pastes. The host drops one whose token is gone."""

    def asker(self, client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
        """Given the editor's parent, folder and environment. The daemon asks, so never its own."""

    def replaced(self, env: Mapping[str, str]) -> tuple[str, str]:
        """The user's own VISUAL and EDITOR, as `install` found them."""


class Draft(NamedTuple):
    host: Host
    preamble: str
    text: str

    @property
    def attachments(self) -> list[str]:
        return self.host.editor.attachments(self.text)

    def holds_only(self, known: Iterable[str]) -> bool:
        """Whether it is empty or one of `known`, so that replacing it loses nothing."""
        return self._words(self.text) in ([], *map(self._words, known))

    def _words(self, text: str) -> list[str]:
        for token in self.host.editor.attachments(text):
            text = text.replace(token, " ")
        return text.split()


def host_of(path: Path) -> Host | None:
    """The host whose input box this file is."""
    return next((host for host in hosts.ALL if host.editor.is_prompt(path)), None)


def is_ours(command: str) -> bool:
    """Whether this value of VISUAL or EDITOR is the menu."""
    return re.search(r"""reflectd['"]? +menu *$""", command) is not None


def read(path: Path) -> Draft:
    """Any text file will do as a draft, for `enhance` and `seed expand --into`."""
    host, content = host_of(path) or hosts.DEFAULT, files.read_exact(path)
    preamble = host.editor.preamble(content)
    return Draft(host, preamble, content[len(preamble) :])


def swap(path: Path, known: Iterable[str], text: str) -> None:
    """Puts `text` in place of a `known` draft, or after whatever else the user has written since.

    Attachments that `text` lacks are put back.
    """
    old = read(path)
    if not old.holds_only([*known, text]):
        append(path, text)
        return
    lost = " ".join(token for token in old.attachments if token not in text)
    files.write(path, old.preamble + "\n\n".join(filter(None, (text, lost))))


def append(path: Path, text: str) -> None:
    """Does nothing the second time in a row."""
    old = read(path)
    if not f"\n{old.text}".endswith(f"\n{text}"):
        gap = "\n" if old.text.endswith("\n") else "\n\n"
        files.write(path, old.preamble + (old.text + gap if old.text.strip() else "") + text)
