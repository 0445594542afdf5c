"""The file that holds the input box while Ctrl-G's editor runs."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reflectd.system import files

# With `externalEditorContext`, the last answer stands above the draft as comments.
_CONTEXT = re.compile(r"\A(?:#.*\n|\r?\n)*?# ─── Write your reply below this line.*\n?(?:\r?\n)?")
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted text) #\d+[^\]\n]*\]")


class Draft(NamedTuple):
    context: str
    text: str

    def holds_only(self, known: Iterable[str]) -> bool:
        """Whether it is empty or one of `known`, so that replacing it loses nothing."""
        return _words(self.text) in ([], *map(_words, known))


def is_prompt(path: Path) -> bool:
    """The same editor is started for CLAUDE.md, plans and commit messages."""
    return path.name.startswith("claude-prompt-")


def is_our_editor(command: str) -> bool:
    return re.search(r"""reflectd['"]? +menu *$""", command) is not None


def read(path: Path) -> Draft:
    content = files.read_exact(path)
    end = match.end() if (match := _CONTEXT.match(content)) else 0
    return Draft(content[:end], content[end:])


def swap(path: Path, known: Iterable[str], text: str) -> None:
    """Puts `text` in place of a `known` draft, or after whatever else the user has written since.

    The client drops an image whose token is gone, so lost tokens are put back.
    """
    old = read(path)
    if not old.holds_only([*known, text]):
        append(path, text)
        return
    lost = [token for token in _ATTACHMENT.findall(old.text) if token not in text]
    files.write(path, old.context + (f"{text}\n\n{' '.join(lost)}" if lost else text))


def append(path: Path, text: str) -> None:
    """Does nothing the second time in a row."""
    old = read(path)
    if not f"\n{old.text}".endswith(f"\n{text}"):
        gap = "\n" if old.text.endswith("\n") else "\n\n"
        files.write(path, old.context + (old.text + gap if old.text.strip() else "") + text)


def _words(text: str) -> list[str]:
    return _ATTACHMENT.sub(" ", text).split()
