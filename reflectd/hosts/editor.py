"""Reading and changing the draft in a host's input box, while Ctrl-G's editor has it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reflectd import hosts
from reflectd.hosts import Host
from reflectd.system import files


class Draft(NamedTuple):
    host: Host
    preamble: str
    text: str

    @property
    def attachments(self) -> list[str]:
        return self.host.require_editor().attachments(self.text)

    def holds_only(self, known: Iterable[str]) -> bool:
        """Whether it is empty or one of `known`, so that replacing it loses nothing."""
        return self._words(self.text) in ([], *map(self._words, known))

    def _words(self, text: str) -> list[str]:
        for token in self.host.require_editor().attachments(text):
            text = text.replace(token, " ")
        return text.split()


def host_of(path: Path) -> Host | None:
    """The host whose input box this file is."""
    for host in hosts.ALL:
        if host.editor and host.editor.is_prompt(path):
            return host
    return None


def read(path: Path) -> Draft:
    """Any text file will do as a draft, for `enhance` and `seed expand --into`."""
    host = host_of(path) or hosts.DEFAULT
    content = files.read_exact(path)
    preamble = host.require_editor().preamble(content)
    return Draft(host, preamble, content[len(preamble) :])


def write(path: Path, text: str) -> None:
    files.write(path, read(path).preamble + text)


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
    if f"\n{old.text}".endswith(f"\n{text}"):
        return
    if old.text.strip():
        gap = "\n" if old.text.endswith("\n") else "\n\n"
        text = old.text + gap + text
    files.write(path, old.preamble + text)
