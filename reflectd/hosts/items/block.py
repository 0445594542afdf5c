"""Marked lines in a text file of the user's."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from reflectd.hosts.items.undo import Undo
from reflectd.system import files


class Block(NamedTuple):
    """The lines come last, where they win over the user's own."""

    path: Path
    lines: str
    ours: re.Pattern[str]
    """Finds each of the lines, also as an install from another place wrote them."""
    rival: re.Pattern[str]
    """Finds a line that would overrule them from further down."""
    says: str
    complaint: str
    """What `doctor` says if they are not in force."""
    check: str = ""
    upgraded: Callable[[str], str] = lambda text: text
    """The file with the lines of earlier releases brought up to date, where they stand."""

    def preview(self, text: str) -> list[str]:
        return [self.says]

    def fault(self, text: str) -> str:
        _, found, after = files.plain(self.upgraded(text)).rpartition(self.lines)
        if not found or self.rival.search(after):
            return self.complaint
        return ""

    def put_in(self, text: str, undo: Undo) -> str:
        if not self.fault(text):
            return self.upgraded(text)
        theirs = self.without(text)
        if theirs == text:  # what was noted of an earlier file no longer holds
            undo.lacked_line_end = False
        if theirs and not theirs.endswith("\n"):
            undo.lacked_line_end = True
            theirs += "\n"
        return theirs + self.lines

    def take_out(self, text: str, undo: Undo) -> str:
        theirs = self.without(text)
        were_last = theirs != text and text.startswith(theirs)
        if undo.lacked_line_end and were_last:
            return theirs.removesuffix("\n")
        return theirs

    def without(self, text: str) -> str:
        return self.ours.sub("", self.upgraded(text))
