"""Moving a project's files from where formats 1 and 2 had them.

Each step can be repeated, and removes nothing before its new place has it. A file that does not
parse stays where it is, and `status` names it.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reflectd.store import formats, layout, old_seeds, records
from reflectd.store.formats import Fields
from reflectd.system import files, paths
from reflectd.text import quote_marks
from reflectd.text.file_names import is_about_the_folder

OFFERS = "proposals.json"
INDEX = "seeds.index"
_MISSHAPEN = (LookupError, TypeError, AttributeError)


def rearrange(data: Path) -> None:
    _move_bookmarks(data)
    _refile_seeds(data)
    _dissolve_offers(data)
    for cached in list((data / INDEX).glob("*")):  # it holds the text of every seed
        files.delete(cached)


def count_seeds(data: Path) -> int:
    return len(os.listdir(data / "seeds")) if (data / "seeds").is_dir() else 0


def _move_bookmarks(data: Path) -> None:
    """Format 1 kept bare offsets, in the rules' ledger and in the scan's progress."""
    path = data / "bookmarks.json"
    with suppress(*_MISSHAPEN):
        read = _read(data / "rules.json").get("sessions", {})
        offsets = {
            "extracted": {session: one.get("offset") for session, one in read.items()},
            "scanned": _read(data / "scan.json").get("read", {}),
        }
        marks = _read(path)
        before = json.dumps(marks)
        for use, by_session in offsets.items():
            for session in filter(by_session.get, by_session):
                marks.setdefault(use, {}).setdefault(session, {"offset": by_session[session]})
        if json.dumps(marks) != before:
            _replace(path, marks)


def _refile_seeds(data: Path) -> None:
    adopted = _read(data / "adopted.json").get("digests", {})
    for path, seed in _seeds(data):
        with suppress(*_MISSHAPEN):
            if seed.get("kind") == "proposal":
                _write(_place_of_proposal(data, path.stem, seed), seed)
                files.delete(path)
            elif seed.get("archived"):
                files.move(path, layout.free_name(layout.archive(data, "seeds") / path.name))
            elif _is_a_template(seed, adopted):
                _archive_template(data, path, seed)


def _seeds(data: Path) -> Iterator[tuple[Path, Fields]]:
    for path in sorted((data / "seeds").glob("*.json")):
        if seed := formats.peek("Seed", path):
            yield path, seed


def _place_of_proposal(data: Path, seed_id: str, seed: Fields) -> Path:
    """One that is there with the same time is this one, from an upgrade that was killed."""
    folder = layout.archive(data, "proposals") if seed.get("archived") else data / "proposals"
    place = folder / f"{seed_id}.json"
    there = _proposal_file(data, seed_id)
    if there is None or (there == place and _read(there).get("created") == seed.get("created")):
        return place
    return layout.free_name(place, there.parent)


def _proposal_file(data: Path, seed_id: str) -> Path | None:
    folders = (data / "proposals", layout.archive(data, "proposals"))
    return next((path for one in folders if (path := one / f"{seed_id}.json").exists()), None)


def _is_a_template(seed: Fields, adopted: Fields) -> bool:
    """Format 1 adopted every file in the learnings' folder."""
    name = seed.get("origin", {}).get("file", "").rpartition("/")[2]
    return bool(adopted.get(name)) and is_about_the_folder(name)


def _archive_template(data: Path, path: Path, seed: Fields) -> None:
    seed["archived"] = records.now().isoformat()
    seed["outcome"] = "A template or an index is no learning."
    _write(path, seed)
    files.move(path, layout.free_name(layout.archive(data, "seeds") / path.name))


def _dissolve_offers(data: Path) -> None:
    """It had each proposal's wording and quote once more, and which session had seen which."""
    old = _read(data / OFFERS)
    if not old:
        return
    with suppress(*_MISSHAPEN), files.all_or_nothing():
        offers = old.get("offered", {})
        rule_ids = _rule_ids(data, offers)
        for spelling, offer in offers.items():
            _enter_offer(data, spelling, offer, rule_ids.get(spelling, ""))
        if sessions := old.get("sessions"):
            seen = _read(data / "seen.json").get("sessions", {})
            _replace(data / "seen.json", {"sessions": seen | sessions})
        erased = [offer for offer in offers.values() if offer.get("is_erased")]
        if marks := [[offer["session"], old_seeds.mark_of(offer)] for offer in erased]:
            known = _read(data / "erased.json").get("marks", [])
            _replace(data / "erased.json", {"marks": [*known, *marks]})
        # A seed that does not parse is no deleted one, so its entry waits until it is mended.
        waiting = {key: one for key, one in offers.items() if _is_among_seeds(data, one["seed"])}
        if waiting:
            _write(data / OFFERS, {"offered": waiting})
        else:
            files.delete(data / OFFERS)


def _enter_offer(data: Path, spelling: str, offer: Fields, rule_id: str) -> None:
    seed_id = offer["seed"]
    if not re.fullmatch(layout.ID, seed_id) or _is_among_seeds(data, seed_id):
        return
    if path := _proposal_file(data, seed_id):
        proposal = _read(path)
    else:
        path = layout.archive(data, "proposals") / f"{seed_id}.json"
        proposal = old_seeds.deleted_proposal(offer, rule_id, records.now().isoformat())
    spellings = list(dict.fromkeys([*proposal.get("spellings", []), spelling]))
    _replace(path, proposal | {"spellings": spellings})


def _is_among_seeds(data: Path, seed_id: str) -> bool:
    return (data / "seeds" / f"{seed_id}.json").exists()


def _rule_ids(data: Path, offers: Fields) -> dict[str, str]:
    """By an offer's wording. One that was reworded as it was kept is known by its quote."""
    by_quote = {(one.get("session"), old_seeds.mark_of(one)): key for key, one in offers.items()}
    found: dict[str, str] = {}
    for ledger in (paths.data() / "rules.json", data / "rules.json"):
        for rule_id, history in _read(ledger).get("history", {}).items():
            spellings = [rule_id, *history.get("spellings", [])]
            quote = (history.get("session"), quote_marks.mark_of(history.get("said", "")))
            if history.get("said") and quote in by_quote and offers.keys().isdisjoint(spellings):
                spellings.append(by_quote[quote])
            found |= dict.fromkeys(spellings, rule_id)
    return found


def _read(path: Path) -> Fields:
    """As it is stored. Empty if it is not there, does not parse, or is from a later release."""
    return formats.peek("", path) or {}


def _replace(path: Path, fields: Fields) -> None:
    """Never a file that could not be read."""
    if _read(path) or not path.exists():
        _write(path, fields)


def _write(path: Path, fields: Fields) -> None:
    files.write(path, json.dumps(fields | {"format": formats.CURRENT}, indent=1) + "\n")
