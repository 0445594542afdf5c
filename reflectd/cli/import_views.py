"""What `reflectd import FILE` prints."""

import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from reflectd.text import columns, display
from reflectd.transfer.import_arrived import Arrived
from reflectd.transfer.import_plan import New

_FOR_WHOM = {
    "project": "For everyone in this project, in {file}:",
    "private": "For you alone, in this project:",
    "user": "For you, in ALL your projects, in {file}:",
}


def listing(new: list[New], others: list[str], stranger: str) -> Iterator[str]:
    rules_added = display.count(len(new), "rule") if new else "no rule"
    yield f"This would add {rules_added}{_whose(stranger)}."
    by_place = defaultdict[str, list[New]](list)
    for one in new:
        by_place[_FOR_WHOM[one.exported.scope].format(file=one.file)].append(one)
    for place, rules in by_place.items():
        yield f"\n{place}"
        for one in rules:
            yield from _hanging("  - ", one.text + _only_for(one.paths))
            if one.like:
                yield from _hanging("    like yours: ", one.like.text)
    if others:
        yield "\nYour sessions here would be told of:"
    for other in others:
        yield from _hanging("  - ", other)


def outcome(arrived: Arrived, stranger: str) -> Iterator[str]:
    counts = Counter(noun for noun, _ in arrived.brought)
    brought = ", ".join(display.count(number, noun) for noun, number in counts.items())
    summary = f"Brought {brought or 'nothing new'}{_whose(stranger)}."
    if arrived.already:
        summary += f" {arrived.already:,} {'was' if arrived.already == 1 else 'were'} here already."
    yield summary
    for file, number in arrived.rule_files.items():
        yield f"Wrote {display.count(number, 'rule')} to {file}."
    if arrived.proposed:
        yield "No rule was written. These wait as proposals:"
        for seed in arrived.proposed:
            yield from _hanging(
                f"  {seed.id}  {seed.scope:<7}  ", seed.title + _only_for(seed.paths)
            )
        yield "Decide with Ctrl-G or `reflectd rule accept ID`. The import with --yes adds all."
    if counts["check"]:
        yield "Checks arrive off; see `reflectd check list`."
    for rule, text in arrived.differing:
        yield f"Rule {rule.id} stays as it is worded here; `reflectd rule edit` changes it."
        yield from _side_by_side(rule.text, text)
    for rule, text in arrived.alike:
        yield f"A new rule is like your rule {rule.id}, which stays."
        yield from _side_by_side(rule.text, text)
    for what, why in arrived.left:
        yield f"Left {what}: {why}."


def fields(arrived: Arrived) -> dict[str, object]:
    pairs = [*arrived.differing, *arrived.alike]
    return {
        "brought": [f"{noun} {what}" for noun, what in arrived.brought],
        "left": [{"what": what, "why": why} for what, why in arrived.left],
        "already": arrived.already,
        "proposed": [
            {"id": seed.id, "text": seed.title, "scope": seed.scope} for seed in arrived.proposed
        ],
        "differing": [{"id": rule.id, "here": rule.text, "file": text} for rule, text in pairs],
    }


def _whose(stranger: str) -> str:
    return f" from another project, {stranger}" if stranger else ""


def _only_for(paths: Sequence[str]) -> str:
    return f" (only for {', '.join(paths)})" if paths else ""


def _side_by_side(here: str, in_the_file: str) -> list[str]:
    return [*_hanging("  here:      ", here), *_hanging("  the file:  ", in_the_file)]


def _hanging(label: str, text: str) -> list[str]:
    """In a pipe, a rule stays on one line for grep and for agents."""
    if not sys.stdout.isatty():
        return [label + text]
    room = max(20, shutil.get_terminal_size().columns - len(label))
    first, *others = columns.wrap(text, room)
    return [label + first, *(" " * len(label) + line for line in others)]
