"""What a backtest found, in words."""

from reflectd import hosts
from reflectd.checks import phrases
from reflectd.checks.backtest import Backtest, Example
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.hosts import transcripts
from reflectd.hosts.host import Gap
from reflectd.text import display
from reflectd.text.display import count


def lines(check: Check, result: Backtest, width: int = 80) -> list[str]:
    return [*findings(check, result, width), *gaps(check.latest, result)]


def findings(check: Check, result: Backtest, width: int) -> list[str]:
    definition = check.latest
    if not result.calls:
        told = ["No hits, for there are no past calls here to try it on. It is untested."]
    elif not result.stopped:
        told = _no_hits(definition, result)
    else:
        told = _hits(definition, result)
        examples = (line for hit in result.hits for line in _example(definition, hit))
        told += [display.clip(line, width) for line in examples]
    if result.unseen:
        told.append(f"It could not see all that it needs in {count(result.unseen, 'call')}.")
    if result.unjudged:
        told.append(f"{count(result.unjudged, 'call')} took too long to judge.")
    return [*told, *transcripts.name_unreadable(result.unreadable)]


def gaps(definition: Definition, result: Backtest) -> list[str]:
    """What the hosts cannot show this check."""
    is_needed: dict[Gap, bool] = {
        "changes": definition.watches_edits or definition.is_on_files,
        "branch": bool(definition.branch),
        "tool": bool(definition.tool),
    }
    concerned = (host for host in hosts.ALL if host in result.hosts)
    known = (gap for host in concerned for gap in host.transcripts.gaps.items())
    return [sentence for gap, sentence in known if is_needed[gap]]


def _no_hits(definition: Definition, result: Backtest) -> list[str]:
    sessions = count(result.sessions, "past session") + _since(result)
    if definition.at:
        told = [f"It would have held none of {_turns(result)} in {sessions}."]
    else:
        told = [f"No hits among {count(result.calls, 'call')} in {sessions}, and so no false ones."]
    if result.unseen or result.unjudged or result.unreadable:
        return told
    covered = _covered(definition, result)
    if not result.covered:
        return [*told, "Nothing matched: the case has not come up, or the pattern has a mistake."]
    if definition.remind or (definition.at and not definition.has_needs):
        return told
    in_all = "all " if result.covered > 1 else ""
    return [*told, f"The agent followed the rule in {in_all}{covered}."]


def _hits(definition: Definition, result: Backtest) -> list[str]:
    sessions = f"{result.sessions_stopped:,} of {count(result.sessions, 'session')}"
    told = [f"It would have {_done(definition, result)}, in {sessions}."]
    if definition.at:
        told.append("Each hold costs at least one more request.")
    if result.beside_background:
        turns = f"{result.beside_background:,} of them"
        told.append(f"{turns} may have ended beside background work, and then would not be held.")
    if result.told_afterwards:
        told.append(f"In {result.told_afterwards:,} of them a script shows it only afterwards.")
    latest = " The latest hits:" if result.hits else ""
    return [*told, f"{count(result.calls, 'call')} judged{_since(result)}.{latest}"]


def _done(definition: Definition, result: Backtest) -> str:
    if definition.at:
        share = max(1, round(100 * result.stopped / result.turns))
        return f"held {result.stopped:,} of {_turns(result)} ({share}%)"
    share_of_calls = f"{result.stopped:,} of {_covered(definition, result)}"
    if definition.remind:
        return f"reminded the agent at {share_of_calls}"
    if definition.has_needs or definition.text or definition.existing or definition.branch:
        return f"stopped {share_of_calls}"
    return f"stopped {count(result.stopped, 'call')}"


def _turns(result: Backtest) -> str:
    return count(result.turns, "editing turn")


def _since(result: Backtest) -> str:
    return f" since {result.since.astimezone():%Y-%m-%d}" if result.since else ""


def _covered(definition: Definition, result: Backtest) -> str:
    """The calls that the check had a say in."""
    if len(definition.run) == 1:
        return count(result.covered, f"`{display.line(definition.run[0], 30)}` call")
    if definition.at:
        return f"{count(result.covered, 'turn')} that edited its files"
    if definition.run or definition.tool:
        return count(result.covered, "matching call")
    edits = count(result.covered, "edit")
    return f"{edits} to its files" if definition.edit or definition.unless else edits


def _example(definition: Definition, example: Example) -> list[str]:
    day = f"{example.at.astimezone():%Y-%m-%d %H:%M}" if example.at else "undated"
    told = [f"  {day:16}  {example.summary}"]
    if example.hit.owed.is_anything:
        owed = phrases.owed(definition, example.hit.owed).replace("`", "")
        told.append(f"{'':20}without {display.line(owed)}")
    return told
