"""Which new line is an edit of which missing rule. Nothing marks a line in the user's file.

An edit by hand has its rule's date and place. Likeness is no guide there, because a reversal
looks more alike than a paraphrase does. After a merge a place means little, so the words decide.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from reflectd.rules import sameness, section
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.section import Item

_ALIKE_ON_ONE_DAY = 0.3


class _Row(NamedTuple):
    file: str
    date: str
    category: str


class _Spot(NamedTuple):
    file: str
    date: str
    category: str
    above: str
    below: str
    """The nearest rules that have not changed."""


def match(
    ledger: Ledger,
    missing: dict[str, History],
    deleted: set[str],
    texts: dict[str, str],
    lines: list[tuple[str, Item]],
    ids: list[str],
) -> None:
    """Fills the gaps in `ids`, which has one entry for each of `lines`. Both go by file name."""
    if not missing or all(ids):
        return
    placed = [rule_id for rule_id, each in missing.items() if rule_id in deleted and each.file]
    _by_place(ledger, placed, texts, lines, ids)
    # Likeness alone would let a teammate's line swallow a watched rule. `squashes` weighs more.
    others = {i: each for i, each in missing.items() if i not in placed and not each.is_watched}
    new = {position: item for position, (_, item) in enumerate(lines) if not ids[position]}
    for rule_id, position in by_words(others, new).items():
        ids[position] = rule_id


def by_words(missing: Mapping[str, History | Item], new: dict[int, Item]) -> dict[str, int]:
    """Pairs rules with the lines that are most like them, one to one."""
    scored = [
        (score, rule_id, position)
        for rule_id, was in missing.items()
        for position, item in new.items()
        if (score := _likeness(was, item))
    ]
    pairs: dict[str, int] = {}
    for _, rule_id, position in sorted(scored, reverse=True):
        if rule_id not in pairs and position not in pairs.values():
            pairs[rule_id] = position
    return pairs


def successors(went: list[Item], came: list[Item]) -> dict[str, str]:
    """For the lines that one commit took out, the spellings that it put in their place."""
    found: dict[str, str] = {}
    for day in {item.date for item in went}:
        were = [item for item in went if item.date == day]
        are = [item for item in came if item.date == day]
        if len(were) == len(are):
            pairs = {item.spelling: position for position, item in enumerate(were)}
        else:
            pairs = by_words({item.spelling: item for item in were}, dict(enumerate(are)))
        found |= {spelling: are[position].spelling for spelling, position in pairs.items()}
    return found


def _likeness(was: History | Item, item: Item) -> float:
    """0 for a line that is not this rule. Without a date to go by, more words must agree."""
    if was.date not in ("", item.date):
        return 0
    least = _ALIKE_ON_ONE_DAY if was.date else sameness.NEAR
    score = sameness.likeness(was.text, item.text)
    return score if score >= least else 0


def _by_place(
    ledger: Ledger,
    lost: list[str],
    texts: dict[str, str],
    lines: list[tuple[str, Item]],
    ids: list[str],
) -> None:
    old = _old_spots(ledger, lost, set(ids) - {""})
    new = _spots([_Row(name, item.date, item.category) for name, item in lines], ids)
    headings = {(name, title) for name, text in texts.items() for title in section.headings(text)}
    filled = {name for name, _ in headings} | {name for name, _ in lines}
    renamed = {i for i, spot in old.items() if (spot.file, spot.category) not in headings}
    moved = {i for i, spot in old.items() if spot.file not in filled}
    passes: tuple[tuple[set[str], Callable[[_Spot], _Spot]], ...] = (
        (set(old), lambda spot: spot._replace(below="")),
        (set(old), lambda spot: spot._replace(above="")),
        (renamed, lambda spot: spot._replace(category="")),  # its heading has another name
        (moved, lambda spot: spot._replace(file="")),  # its whole section is in another file
    )
    for eligible, blur in passes:
        were = {rule_id: blur(spot) for rule_id, spot in old.items() if rule_id in eligible}
        are = {position: blur(spot) for position, spot in new.items()}
        for rule_id, position in _in_the_same_spot(were, are):
            ids[position] = rule_id
            del old[rule_id]
            del new[position]


def _in_the_same_spot(were: dict[str, _Spot], are: dict[int, _Spot]) -> list[tuple[str, int]]:
    """Only where a spot has as many new lines as it had rules."""
    rules = defaultdict[_Spot, list[str]](list)
    for rule_id, spot in were.items():
        rules[spot].append(rule_id)
    positions = defaultdict[_Spot, list[int]](list)
    for position, spot in are.items():
        positions[spot].append(position)
    pairs: list[tuple[str, int]] = []
    for spot, rule_ids in rules.items():
        if len(rule_ids) == len(positions[spot]):
            pairs += zip(rule_ids, positions[spot], strict=True)
    return pairs


def _old_spots(ledger: Ledger, lost: list[str], kept: set[str]) -> dict[str, _Spot]:
    known = sorted([*lost, *kept], key=lambda rule_id: ledger.history[rule_id].position)
    histories = [ledger.history[rule_id] for rule_id in known]
    rows = [_Row(each.file, each.date, each.category) for each in histories]
    ids = [rule_id if rule_id in kept else "" for rule_id in known]
    return {known[position]: spot for position, spot in _spots(rows, ids).items()}


def _spots(rows: list[_Row], ids: list[str]) -> dict[int, _Spot]:
    """For each row without an id."""
    above = _nearest(rows, ids)
    below = _nearest(rows[::-1], ids[::-1])[::-1]
    return {
        position: _Spot(*row, above[position], below[position])
        for position, row in enumerate(rows)
        if not ids[position]
    }


def _nearest(rows: list[_Row], ids: list[str]) -> list[str]:
    """For each row, the last id so far in its file."""
    last: dict[str, str] = {}
    nearest = []
    for row, rule_id in zip(rows, ids, strict=True):
        if rule_id:
            last[row.file] = rule_id
        nearest.append(last.get(row.file, ""))
    return nearest
