"""Which new line is an edit of which missing rule: the one that had its date and its place.

Nothing marks a line in the user's file, and likeness is no guide, because a reversal looks more
alike than a paraphrase does.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import islice, product
from typing import NamedTuple

from reflectd.rules import section
from reflectd.rules.ledger import Ledger
from reflectd.rules.section import Item
from reflectd.store import records

_MOST_TRIES = 200


class _Spot(NamedTuple):
    file: str
    date: str
    category: str
    above: str
    below: str
    """The nearest rules that have not changed."""


def match(
    ledger: Ledger,
    lost: list[str],
    texts: dict[str, str],
    lines: list[tuple[str, Item]],
    ids: list[str],
) -> None:
    """Fills the gaps in `ids`, which has one entry for each of `lines`. Both go by file name."""
    if not lost or all(ids):
        return
    _match_unplaced(ledger, lost, texts, lines, ids)
    lost = [rule_id for rule_id in lost if ledger.history[rule_id].file]
    kept = set(ids) - {""}
    known = sorted([*lost, *kept], key=lambda rule_id: ledger.history[rule_id].position)
    then = [
        (ledger.history[i].file, ledger.history[i].date, ledger.history[i].category) for i in known
    ]
    old = {known[n]: spot for n, spot in _spots(then, [i * (i in kept) for i in known]).items()}
    new = _spots([(name, item.date, item.category) for name, item in lines], ids)
    headings = {(name, title) for name, text in texts.items() for title in section.headings(text)}
    filled = {name for name, _ in headings} | {name for name, _ in lines}
    renamed = {i for i, spot in old.items() if (spot.file, spot.category) not in headings}
    moved = {i for i, spot in old.items() if spot.file not in filled}
    passes: tuple[tuple[set[str], Callable[[_Spot], object]], ...] = (
        (set(old), lambda spot: spot._replace(below="")),
        (set(old), lambda spot: spot._replace(above="")),
        (renamed, lambda spot: spot._replace(category="")),  # its heading has another name
        (moved, lambda spot: spot._replace(file="")),  # its whole section is in another file
    )
    for eligible, key in passes:
        groups = defaultdict[object, tuple[list[str], list[int]]](lambda: ([], []))
        for rule_id, spot in old.items():
            if rule_id in eligible:
                groups[key(spot)][0].append(rule_id)
        for position, spot in new.items():
            groups[key(spot)][1].append(position)
        for were, are in groups.values():
            for rule_id, position in zip(were, are, strict=True) if len(were) == len(are) else ():
                ids[position] = rule_id
                del old[rule_id], new[position]


def _match_unplaced(
    ledger: Ledger,
    lost: list[str],
    texts: dict[str, str],
    lines: list[tuple[str, Item]],
    ids: list[str],
) -> None:
    """Format 1 kept no date or place, but the old words give back the file as it was written."""
    written = {change.digest for change in ledger.changes}
    unplaced = [rule_id for rule_id in lost if not ledger.history[rule_id].file]
    new = [position for position, known in enumerate(ids) if not known]
    for rule_id, position in islice(product(unplaced, new), _MOST_TRIES):
        name, item = lines[position]
        if records.digest(texts[name].replace(item.text, ledger.history[rule_id].text)) in written:
            ids[position] = rule_id


def _spots(rows: list[tuple[str, str, str]], ids: list[str]) -> dict[int, _Spot]:
    """For each row without an id. A row is a file, a date and a category."""
    above: dict[int, str] = {}
    last: dict[str, str] = {}
    for position, (file, *_) in enumerate(rows):
        above[position] = last[file] = ids[position] or last.get(file, "")
    spots, last = {}, {}
    for position, row in reversed(list(enumerate(rows))):
        last[row[0]] = ids[position] or last.get(row[0], "")
        if not ids[position]:
            spots[position] = _Spot(*row, above[position], last[row[0]])
    return dict(reversed(spots.items()))
