"""A quote also stands in the turns that its session's other seeds keep. It goes there too."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from reflectd.seeds import snapshot
from reflectd.seeds.record import Seed
from reflectd.seeds.shelf import S, Shelf
from reflectd.seeds.snapshot import Snapshot, Turn
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system.errors import ReflectdError
from reflectd.text import layout, quote_marks

_MARK = "[deleted]"
_SHORTEST_QUOTE = 12  # a bare "no" tells nothing, and other sentences need the word
_SHORTEST_PIECE = 40
_MOST_ERASED = 1000


class Quote(NamedTuple):
    session: str
    words: str

    @property
    def is_worth_erasing(self) -> bool:
        return bool(self.session) and len(self.words) >= _SHORTEST_QUOTE


class Erased(Record):
    """The quotes that were deleted, and that stay out of the turns that later seeds keep."""

    marks: list[tuple[str, str]] = Field(default_factory=list)
    """A session, and the mark of a quote from it."""


def note_erased(project: Project, quotes: Collection[Quote]) -> None:
    """Before they are erased, so that no seed that is planted meanwhile keeps them."""
    new = [(quote.session, quote_marks.mark_of(quote.words)) for quote in quotes]
    # A record that does not parse is left as it is.
    with suppress(ReflectdError), Erased.editing(_path(project)) as erased:
        erased.marks = list(dict.fromkeys([*erased.marks, *new]))[-_MOST_ERASED:]


def erase(shelf: Shelf[S], quotes: Collection[Quote]) -> None:
    seeds = shelf.listed()
    with shelf.changing():  # or a seed that is deleted meanwhile would get its turns back
        for seed in {seed.id: seed for seed in (*seeds, *shelf.at_hand())}.values():
            if said := [quote.words for quote in quotes if quote.session == seed.origin.session]:
                _erase_beside(shelf.project, seed, said)


def without_deleted(project: Project, session: str, turns: Snapshot) -> Snapshot:
    """For a new seed. The session's transcript still has the quotes of its deleted proposals."""
    said = []
    with suppress(ReflectdError):  # a record that does not parse must not cost the seed
        for whose, mark in Erased.load_or_new(_path(project)).marks:
            if whose == session:
                said += [quote_marks.find(mark, turn.user) for turn in turns.turns]
    return _without(turns, [words for words in said if words])


def _path(project: Project) -> Path:
    return project.data / "erased.json"


def _erase_beside(project: Project, seed: Seed, said: list[str]) -> None:
    try:
        turns = snapshot.load(project, seed.id)
    except ReflectdError:
        return  # a record that does not parse is left as it is
    if (left := _without(turns, said)) != turns:
        left.save(snapshot.path_of(project, seed.id))


def _without(turns: Snapshot, said: list[str]) -> Snapshot:
    if not said:
        return turns
    pattern = re.compile("|".join(map(_pattern, sorted(said, key=len, reverse=True))))
    return turns.model_copy(update={"turns": [_blanked(turn, pattern) for turn in turns.turns]})


def _blanked(turn: Turn, pattern: re.Pattern[str]) -> Turn:
    texts = {"user": pattern.sub(_MARK, turn.user), "agent": pattern.sub(_MARK, turn.agent)}
    return turn.model_copy(update=texts)


def _pattern(words: str) -> str:
    """A quote is one line, and a long one has lost its middle or its end to an ellipsis."""
    pieces = [piece for piece in words.split("…") if len(piece) >= _SHORTEST_PIECE]
    return "|".join([rf"(?<!\w){layout.pattern(words)}(?!\w)", *map(layout.pattern, pieces)])
