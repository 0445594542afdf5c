"""Values, and entries of arrays, in a JSON file of the user's."""

import json
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from reflectd.hosts.items import containers
from reflectd.hosts.items import undo as undos
from reflectd.hosts.items.undo import Entry, Member, Undo
from reflectd.text import jsonedit, jsonread


class Value(NamedTuple):
    """It replaces the user's own, which comes back unless they have changed it since."""

    path: Path
    keys: list[str]
    value: str
    is_ours: Callable[[str], bool]
    """It also knows what an install from another place has put there."""
    theirs_in: Callable[[str], str]
    """The user's own value, if ours carries it from the machine on which it was replaced."""
    says: str
    complaint: str
    """What `doctor` says if it is not there."""
    check: str = ""

    def preview(self, text: str) -> list[str]:
        return [self.says]

    def fault(self, text: str) -> str:
        found = self._found(text)
        if found == self.value:
            return ""
        return f"{self.keys[-1]} is out of date" if self.is_ours(str(found)) else self.complaint

    def put_in(self, text: str, undo: Undo) -> str:
        text = containers.make(text, self.path, self.keys[:-1], dict, undo)
        if not self.is_ours(str(self._found(text))):
            undos.note(undo.values, self.keys, jsonedit.source(text, self.keys))
        return jsonedit.put(text, self.keys, self.value)

    def take_out(self, text: str, undo: Undo) -> str:
        found = str(self._found(text))
        if not self.is_ours(found):
            return text
        before = undos.find(undo.values, self.keys) or Member(keys=self.keys)
        if not before.was and (theirs := self.theirs_in(found)):
            before = Member(keys=self.keys, was=json.dumps(theirs, ensure_ascii=False))
        return containers.put_back(text, before)

    def _found(self, text: str) -> object:
        return containers.value_at(text, self.path, self.keys)


class Entries(NamedTuple):
    """Strings in an array. One that the user had put there themselves stays theirs."""

    path: Path
    keys: list[str]
    values: Sequence[str]
    says: str
    """The preview lists the new values below it."""
    noun: str
    """What `doctor` calls one of them."""
    check: str = ""
    replaces: Sequence[str] = ()
    """Entries of the user's, each of which gives its place to the first of `values`."""

    def preview(self, text: str) -> list[str]:
        new = self.values if self.replaces else self._missing(text)
        half = (len(new) + 1) // 2
        columns = zip_longest(new[:half], new[half:], fillvalue="")
        return [self.says, *(f"  {left:<34}{right}".rstrip() for left, right in columns)]

    def fault(self, text: str) -> str:
        missing = self._missing(text)
        return f"the {self.noun} {missing[0]} is missing" if missing else ""

    def put_in(self, text: str, undo: Undo) -> str:
        text = containers.make(text, self.path, self.keys, list, undo)
        for theirs in self.replaces:
            place = [*self.keys, theirs]
            was = jsonedit.source(text, place) or ""
            undo.entries.append(Entry(keys=self.keys, value=self.values[0], was=was))
            text = jsonedit.put(text, place, self.values[0])
        for value in self._missing(text):
            entry = Entry(keys=self.keys, value=value)
            if entry not in undo.entries:
                undo.entries.append(entry)
            text = jsonedit.push(text, self.keys, value)
        return text

    def take_out(self, text: str, undo: Undo) -> str:
        """By what was noted, for an earlier release may have added other values."""
        for entry in reversed(undo.entries):
            if entry.keys != self.keys or entry.value not in self._found(text):
                continue
            if entry.was:
                text = jsonedit.put_source(text, [*self.keys, entry.value], entry.was)
            else:
                text = jsonedit.pull(text, self.keys, entry.value)
        return text

    def all_as_added(self) -> list[Entry]:
        """For an install whose receipt is lost."""
        return [Entry(keys=self.keys, value=value) for value in self.values]

    def _found(self, text: str) -> list[object]:
        return jsonread.list_at(jsonread.parse(text, self.path), self.keys)

    def _missing(self, text: str) -> list[str]:
        found = self._found(text)
        return [value for value in self.values if value not in found]
