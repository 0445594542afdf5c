"""What a backtest found, in words."""

from reflectd.checks.backtest import Backtest, Example
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.hosts import transcripts
from reflectd.text import display
from reflectd.text.display import count


def lines(check: Check, result: Backtest, width: int = 80) -> list[str]:
    if not result.calls:
        told = ["No hits, for there are no past calls here to try it on. It is untested."]
    elif not result.stopped:
        told = _no_hits(check.latest, result)
    else:
        told = _hits(check.latest, result)
        told += [display.clip(line, width) for hit in result.hits for line in _example(hit)]
    if result.unjudged:
        told.append(f"{count(result.unjudged, 'call')} took too long to judge.")
    return [*told, *transcripts.name_unreadable(result.unreadable)]


def _no_hits(definition: Definition, result: Backtest) -> list[str]:
    covered = _covered(definition, result)
    if result.covered > 1:
        meaning = f"The agent kept the rule in all {covered}."
    elif result.covered:
        meaning = f"The agent kept the rule in {covered}."
    else:
        meaning = "Nothing matched: the case has not come up, or the pattern has a mistake."
    searched = f"{count(result.calls, 'call')} in {count(result.sessions, 'past session')}"
    return [f"No hits among {searched}, and so no false ones.", meaning]


def _hits(definition: Definition, result: Backtest) -> list[str]:
    if definition.needs or definition.text:
        stopped = f"{result.stopped:,} of {_covered(definition, result)}"
    else:
        stopped = count(result.stopped, "call")
    sessions = f"{result.sessions_stopped:,} of {count(result.sessions, 'session')}"
    return [
        f"It would have stopped {stopped}, in {sessions}.",
        f"{count(result.calls, 'call')} judged. The latest hits:",
    ]


def _covered(definition: Definition, result: Backtest) -> str:
    """The calls that the check had a say in."""
    if len(definition.run) == 1:
        return count(result.covered, f"`{display.line(definition.run[0], 30)}` call")
    if definition.run:
        return count(result.covered, "matching call")
    edits = count(result.covered, "edit")
    return f"{edits} to its files" if definition.edit or definition.unless else edits


def _example(example: Example) -> list[str]:
    day = f"{example.at.astimezone():%Y-%m-%d %H:%M}" if example.at else "undated"
    told = [f"  {day:16}  {example.summary}"]
    if example.hit.owed:
        told.append(f"{'':20}without {', '.join(example.hit.owed)}")
    return told
