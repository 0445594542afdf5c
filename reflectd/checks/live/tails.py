"""Following one transcript as it grows. A call and its result may come in different reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Parser, Reader, Row

_MOST_OPEN_CALLS = 200


class Read(NamedTuple):
    entry: Entry
    position: int
    call: Entry | None = None
    """The shell call or the edit that `entry` is the result of."""


class _EveryRow(NamedTuple):
    """A row that is read twice does no harm here, so none has to be remembered."""

    parser: Parser

    def identity(self, row: Row) -> object:
        return None

    def parse(self, row: Row) -> list[Entry]:
        return self.parser.parse(row)


class Tail:
    def __init__(self, path: Path, parser: Parser, start: int) -> None:
        self.start = start
        self._reader = Reader(path, _EveryRow(parser), start)
        self._open: dict[str, tuple[Entry, int]] = {}
        """Each with an offset before its row."""

    @property
    def end(self) -> int:
        return self._reader.offset

    @property
    def settled(self) -> int:
        """Another reader that starts here misses nothing."""
        return min((offset for _, offset in self._open.values()), default=self.end)

    def more(self) -> Iterator[Read]:
        before = self.end
        for entry in self._reader:
            call = None
            if entry.action in ("shell", "edit"):
                self._open[entry.call_id] = entry, before
                if len(self._open) > _MOST_OPEN_CALLS:
                    del self._open[next(iter(self._open))]
            elif entry.kind in ("result", "rejection") and entry.call_id in self._open:
                call, _ = self._open.pop(entry.call_id)
            elif entry.kind == "interrupt" or (entry.kind == "prompt" and not entry.mid_turn):
                self._open.clear()
            yield Read(entry, self.end, call)
            if not self._open:
                before = self.end
