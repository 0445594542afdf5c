"""Reading a transcript, which is large, still growing and not always well formed."""

import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from pydantic_core import from_json

from reflectd.conversation.entries import Entry
from reflectd.system import limits

Row = dict[str, Any]
_MOST_SEEN = 40_000
_TAIL_BYTES = 256
_BUFFER_BYTES = 2**15


class Parser(Protocol):
    """A host's reading of one transcript. It gets the rows in order, and may remember them."""

    def identity(self, row: Row) -> object:
        """Equal for a row that the host has written twice, and None where nothing tells."""

    def parse(self, row: Row) -> list[Entry]: ...


class Reader:
    """Yields the entries after `offset`, and moves `offset` past each whole row."""

    def __init__(
        self,
        path: Path,
        parser: Parser,
        offset: int = 0,
        seen: Iterable[int] = (),
        since: datetime | None = None,
    ) -> None:
        self.path = path
        self.parser = parser
        self.since = since
        self.offset = offset
        self.unparsed = 0
        self.misshapen = 0
        self.seen = dict.fromkeys(seen)
        """Ordered, oldest first."""

    def __iter__(self) -> Iterator[Entry]:
        for row, end in rows(self.path, self.offset):
            self.offset = end
            if row is None:
                self.unparsed += 1
            elif row:
                for entry in self._entries(row):
                    if not (self.since and entry.at and entry.at < self.since):
                        yield entry

    def _entries(self, row: Row) -> list[Entry]:
        """A row of an unknown type or an unexpected shape means nothing."""
        try:
            identity = self.parser.identity(row)
            if identity is None:
                return self.parser.parse(row)
            # One 32-bit sum would take a row in every 100,000 for one that was seen.
            name = ascii(identity).encode()
            key = zlib.crc32(name) | zlib.adler32(name) << 32
            if key in self.seen:
                return []
            found = self.parser.parse(row)
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            self.misshapen += 1
            return []
        if found:
            self.seen[key] = None
        if len(self.seen) > _MOST_SEEN:
            self.seen = dict.fromkeys(islice(self.seen, _MOST_SEEN // 2, None))
        return found


def rows(path: Path, offset: int = 0) -> Iterator[tuple[Row | None, int]]:
    """Each whole line's row, or None for bad JSON, with the offset after it."""
    with path.open("rb", _BUFFER_BYTES) as file:
        file.seek(offset)
        while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
            offset += len(line)
            row = _row(line)
            is_whole = line.endswith(b"\n") or len(line) >= limits.TRANSCRIPT_LINE_BYTES
            if row is None and not is_whole:
                return  # still being written
            if row is None and not line.strip():
                row = {}
            yield row, offset


def _row(line: bytes) -> Row | None:
    try:
        try:
            value = from_json(line, cache_strings="keys")
        except ValueError:  # it is twice as fast, but refuses a surrogate cut in half
            value = json.loads(line.decode("utf-8-sig", "surrogatepass"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else {}


def has_rows(path: Path) -> bool:
    """Whether it opens, and holds any row with a type, as every host's transcripts do."""
    try:
        return any(row and "type" in row for row, _ in rows(path))
    except OSError:
        return False


def fingerprint(path: Path, offset: int) -> int:
    """Of the bytes before `offset`. It changes if the file was cut back, even if it has regrown."""
    with path.open("rb") as file:
        file.seek(max(0, offset - _TAIL_BYTES))
        return zlib.crc32(file.read(min(offset, _TAIL_BYTES)))


def copy_until(path: Path, offset: int, copy: Path) -> None:
    with path.open("rb") as source, copy.open("wb") as target:
        for line in source:
            offset -= len(line)
            if offset < 0:
                break
            target.write(line)
